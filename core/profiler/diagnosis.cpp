#include "core/profiler/diagnosis.h"

#include "core/profiler/sources/snapshot/snapshot_runs.h"

#include <algorithm>

namespace astarscope {

Diagnosis diagnose(const std::filesystem::path& path)
{
    Diagnosis diagnosis{.runs = readRunsOrSnapshot(path)};
    std::vector<Explanation>& all = diagnosis.explanations;
    for (const Run& run : diagnosis.runs)
        all.push_back(explain(run));
    const auto urgencyOf = [](const Explanation& each) {
        const MemoryHistory& history = each.history;
        return std::tuple(history.oom.has_value(), !each.remedy.empty(),
                          history.device.memory != MemoryKind::Host, history.peakAllocated);
    };
    diagnosis.urgent = std::max_element(all.begin(), all.end(),
                                        [&](const Explanation& a, const Explanation& b) {
                                            return urgencyOf(a) < urgencyOf(b);
                                        }) -
                       all.begin();
    return diagnosis;
}

} // namespace astarscope
