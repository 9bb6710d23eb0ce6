#include "core/runs/profiles/explanation.h"
#include "core/runs/profiles/line_timeline.h"
#include "core/runs/snapshots/snapshot_reader.h"
#include "core/runs/snapshots/snapshot_runs.h"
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
