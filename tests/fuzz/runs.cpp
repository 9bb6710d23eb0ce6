#include "core/profiler/explanation.h"
#include "core/profiler/sources/traced_periods.h"
#include "core/records/run_reader.h"
#include "tests/fuzz/harness.h"

namespace astarscope::fuzz {
namespace {

/// A run that was accepted must also be safe to look into.
void lookInto(const Run& run)
{
    for (const std::int32_t position : {0, run.lastPosition() / 2, run.lastPosition()}) {
        run.stampAt(position);
        run.deviceSampleAt(position);
        run.memory().sampleAt(position);
        run.memory().statsAt(position);
        run.memory().layoutAt(position);
        if (run.search())
            run.search()->pathAt(position);
    }
    explain(run);
    for (const bool isOfAll : {false, true})
        linesOf(std::array{&run}, {isOfAll});
    for (const auto& detail : run.keptSearches())
        lookInto(*detail);
}

} // namespace

void tryInput(std::string_view bytes)
{
    allowingRefusal([&] { lookInto(readRun(scratchFile("input.jsonl", bytes))); });
}

} // namespace astarscope::fuzz
