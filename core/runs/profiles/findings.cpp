#include "core/runs/profiles/findings.h"

#include "core/base/text.h"

#include <algorithm>

namespace astarscope {

Finding retentionFinding(std::string_view evidence)
{
    return {Verdict::Retention, concat("Retention: ", evidence, ". Smaller batches will not help."),
            "Let go of each batch's graph: keep loss.item() or tensor.detach(), and not the tensor."};
}

Finding growthFinding(const std::vector<Holder>& holders, std::int32_t steps)
{
    std::int64_t perStep = 0;
    const Holder* fastest = &holders.front();
    for (const Holder& holder : holders) {
        perStep += holder.bytesPerStep;
        fastest = holder.bytesPerStep > fastest->bytesPerStep ? &holder : fastest;
    }
    return {Verdict::PerStepGrowth,
            concat("Growth with each step: a loop keeps ", formatBytes(perStep), " a step over ",
                   counted(steps, "step"), ", of which ", describe(fastest->place), " makes ",
                   formatBytes(fastest->bytesPerStep), "."),
            "If the loop is Neural A*'s search, use the sparse engine (--sparse). Otherwise checkpoint it, "
            "detach its state now and then, or take fewer steps."};
}

void putLargestFirst(std::vector<Holder>& holders)
{
    std::stable_sort(holders.begin(), holders.end(),
                     [](const Holder& a, const Holder& b) { return a.bytes > b.bytes; });
}

} // namespace astarscope
