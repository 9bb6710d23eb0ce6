#include "core/base/text.h"
#include "core/profiler/verdicts/verdict.h"

namespace astarscope::verdicts {
namespace {

std::optional<Finding> judge(const MemoryHistory& history)
{
    if (history.peakAllocated == 0)
        return Finding{"No memory has been recorded."};
    return Finding{concat("The peak is ", formatBytes(history.peakAllocated),
                          ". The run is too short to tell whether memory grows.")};
}

} // namespace

extern const Verdict tooShort{"too_short", "Too short to tell", Verdict::Health::Unknown, judge};

} // namespace astarscope::verdicts
