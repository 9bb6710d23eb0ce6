#include "core/profiler/verdicts/verdict.h"

namespace astarscope::verdicts {
namespace {

std::optional<Finding> judge(const MemoryHistory& history)
{
    if (!history.failure)
        return std::nullopt;
    const std::vector<SourceLine>& traceback = history.failure->traceback;
    return Finding{"The program crashed, and not for lack of memory.",
                   "Mend that error, and record the program again.",
                   traceback.empty() ? std::nullopt : std::optional(traceback.back())};
}

} // namespace

extern const Verdict crashed{"crashed", "Crashed", Verdict::Health::Bad, judge};

} // namespace astarscope::verdicts
