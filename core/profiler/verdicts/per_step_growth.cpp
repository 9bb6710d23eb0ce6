#include "core/base/text.h"
#include "core/profiler/verdicts/verdict.h"

#include <algorithm>

namespace astarscope::verdicts {
namespace {

/// Fewer turns are more likely a network's layers than an unrolled loop.
constexpr std::int32_t fewestSteps = 32;

bool matters(const MemoryHistory& history)
{
    const MemoryHistory::Peak& peak = history.peak;
    if (peak.steps == 0 || peak.bytesPerStep() == 0)
        return false;
    // A search that is short on these maps will be long on larger ones.
    if (history.searchUsed == SearchUsed::Own && !history.oom)
        return true;
    // A loop that an OOM cut short would have gone on.
    return (history.oom || peak.steps >= fewestSteps) && peak.bytesPerStep() > peak.bytes() / 4 / peak.steps;
}

std::string remedyFor(const MemoryHistory& history)
{
    const MemoryHistory::Peak& peak = history.peak;
    const std::int64_t grown =
        peak.bytesPerStep() > peak.bytes() / peak.steps ? peak.bytes() : peak.bytesPerStep() * peak.steps;
    const std::string saving = concat(formatBytes(grown), " of the peak's ", formatBytes(peak.bytes()));
    if (history.searchUsed == SearchUsed::Own && history.searchDifference.empty())
        return concat("The sparse search gives the same gradient as this one, and would save ", saving,
                      ". Try it with --sparse, and keep it with astarscope.torch.DifferentiableAstar.");
    if (history.searchUsed == SearchUsed::Own)
        return concat("This is not the published search: ", history.searchDifference,
                      ". The compact tape keeps its gradient to the bit, and would save up to ", saving,
                      ". Try it with --compact, and keep it with astarscope.torch.compact_tape().");
    if (history.searchUsed == SearchUsed::Compact || peak.loop == MemoryHistory::Loop::Checkpointed)
        return "The loop already saves less than it would. Take fewer steps, or detach its state now and "
               "then.";
    return concat("If a step changes only a few values, as in a search, --compact would save up to ", saving,
                  ". Otherwise checkpoint the loop, detach its state now and then, or take fewer steps.");
}

std::optional<Finding> judge(const MemoryHistory& history)
{
    const MemoryHistory::Peak& peak = history.peak;
    if (peak.loop == MemoryHistory::Loop::DenseEngine) {
        return Finding{
            "Growth with each step: the peak comes from long searches, whose steps the dense engine saves.",
            "Use the sparse engine, which gives the same gradient and saves no maps for its steps."};
    }
    if (!matters(history))
        return std::nullopt;
    const Holder& fastest =
        *std::max_element(peak.holders.begin(), peak.holders.end(),
                          [](const Holder& a, const Holder& b) { return a.bytesPerStep < b.bytesPerStep; });
    return Finding{concat("Growth with each step: a loop keeps ", formatBytes(peak.bytesPerStep()),
                          " a step over ", counted(peak.steps, "step"), ", of which ",
                          describe(fastest.place), " makes ", formatBytes(fastest.bytesPerStep), "."),
                   remedyFor(history), fastest.place};
}

} // namespace

extern const Verdict perStepGrowth{"per_step_growth", "Grows each step", Verdict::Health::Bad, judge};

} // namespace astarscope::verdicts
