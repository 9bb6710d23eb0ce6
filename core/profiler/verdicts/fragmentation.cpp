#include "core/base/text.h"
#include "core/memory/size_rules.h"
#include "core/profiler/verdicts/verdict.h"

namespace astarscope::verdicts {
namespace {

std::optional<Finding> judge(const MemoryHistory& history)
{
    const std::optional<Capacity>& capacity = history.capacity;
    const std::string replayed =
        capacity ? concat(" The same allocations need ", formatBytes(capacity->least), ", or ",
                          formatBytes(capacity->leastIfExpandable), " with expandable segments.")
                 : "";
    const std::string remedy = "Set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True, or keep the tensors' "
                               "sizes alike from batch to batch.";
    if (history.oom) {
        if (!history.oom->isFragmentation)
            return std::nullopt;
        return Finding{
            concat("Fragmentation: enough memory was reserved and free, but no free block was large enough.",
                   replayed),
            history.oom->remedy.empty() ? remedy : history.oom->remedy};
    }
    // A run that fits is worth changing only for a large gain.
    if (!capacity ||
        capacity->least - capacity->leastIfExpandable < std::max(capacity->least / 3, 64 * mebibyte))
        return std::nullopt;
    return Finding{concat("Fragmentation: much memory lies free between blocks that are in use.", replayed),
                   remedy};
}

} // namespace

extern const Verdict fragmentation{"fragmentation", "Fragmentation", Verdict::Health::Bad, judge};

} // namespace astarscope::verdicts
