#include "core/base/text.h"
#include "core/profiler/verdicts/verdict.h"

namespace astarscope::verdicts {
namespace {

std::optional<Finding> judge(const MemoryHistory& history)
{
    if (history.peak.holders.empty())
        return std::nullopt;
    const Holder& largest = history.peak.holders.front();
    return Finding{concat("The peak is ", formatBytes(history.peakAllocated), ", and its largest part is ",
                          formatBytes(largest.bytes), " (", describe(largest.place),
                          "). Record three batches or more to see whether memory grows.")};
}

} // namespace

extern const Verdict peakOnly{"peak_only", "Peak only", Verdict::Health::Unknown, judge};

} // namespace astarscope::verdicts
