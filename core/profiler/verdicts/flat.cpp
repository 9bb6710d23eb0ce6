#include "core/base/text.h"
#include "core/profiler/verdicts/verdict.h"

#include <algorithm>

namespace astarscope::verdicts {
namespace {

std::optional<Finding> judge(const MemoryHistory& history)
{
    const auto conclusive =
        std::find_if(history.leftovers.begin(), history.leftovers.end(),
                     [](const Leftovers& each) { return each.isConclusive() && !each.isOfLosses; });
    if (!history.isWholeJob && conclusive == history.leftovers.end())
        return std::nullopt;
    return Finding{concat(
        "Flat: ", history.isWholeJob ? "the search saves no maps for its steps" : "memory does not grow",
        ". The peak is ", formatBytes(history.peakAllocated), ".")};
}

} // namespace

extern const Verdict flat{"flat", "Flat", Verdict::Health::Good, judge};

} // namespace astarscope::verdicts
