#include "core/profiler/explanation.h"
#include "core/profiler/line_timeline.h"
#include "core/profiler/sources/snapshot/snapshot_reader.h"
#include "core/profiler/sources/snapshot/snapshot_runs.h"
#include "tests/fuzz/harness.h"

namespace astarscope::fuzz {

void tryInput(std::string_view bytes)
{
    allowingRefusal([&] {
        for (Snapshot& snapshot : decodeSnapshot(bytes)) {
            const Run run = runOf(std::move(snapshot));
            explain(run);
            for (const std::int32_t position : run.lines()->total.outline(0, run.lastPosition(), 3)) {
                snapshotOf(run)->layoutAt(position);
                run.lines()->describe(position);
            }
        }
    });
}

} // namespace astarscope::fuzz
