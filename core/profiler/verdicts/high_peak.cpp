#include "core/base/text.h"
#include "core/profiler/verdicts/verdict.h"

namespace astarscope::verdicts {
namespace {

std::string remedyFor(const MemoryHistory::Peak& peak)
{
    const RoleBytes roles = peak.roles.value_or(RoleBytes{});
    if (roles[Role::Parameters] + roles[Role::Gradients] + roles[Role::OptimiserState] > peak.bytes() / 2)
        return "The model itself is too large, so smaller batches will hardly help. Use a smaller model, or "
               "an optimiser with less state.";
    return "One batch is too large for this network. Use smaller batches with gradient accumulation, a "
           "smaller encoder, checkpointing or a lower precision.";
}

std::optional<Finding> judge(const MemoryHistory& history)
{
    if (!history.oom)
        return std::nullopt;
    const Holder* const line = history.peak.largestLine();
    std::string cause = history.oom->cause;
    if (cause.empty())
        cause =
            line ? concat("the tensors of ", describe(line->place), " above all") : "large maps or batches";
    return Finding{concat("The peak is high, from ", cause, "."),
                   history.oom->remedy.empty() ? remedyFor(history.peak) : history.oom->remedy,
                   line ? std::optional(line->place) : std::nullopt};
}

} // namespace

extern const Verdict highPeak{"high_peak", "High peak", Verdict::Health::Bad, judge};

} // namespace astarscope::verdicts
