#include "core/base/text.h"
#include "core/memory/size_rules.h"
#include "core/profiler/verdicts/verdict.h"

namespace astarscope::verdicts {
namespace {

std::string_view adviceOn(LeakCause cause)
{
    switch (cause) {
    case LeakCause::KeptGraph:
        return "Each tensor that is stored here keeps its whole graph alive. Store loss.item(), or "
               "tensor.detach().";
    case LeakCause::RunningSum:
        return "This running sum chains the graphs of all batches together. Add value.item() to it, or "
               "value.detach().";
    case LeakCause::CollectedOutputs:
        return "Whole outputs are collected on the device. Reduce each to what you need, or move it off a "
               "GPU with .cpu().";
    case LeakCause::ValidationWithGrad:
        return "Validation builds graphs that no backward pass frees. Run it under torch.no_grad().";
    case LeakCause::HiddenState:
        return "This state is carried from batch to batch with its graph. Call .detach() on it where it is "
               "carried over.";
    case LeakCause::Hook:
        return "A hook keeps storing tensors that nothing takes out. Store them only when they are used, "
               "clear them after each batch, or remove the hook.";
    case LeakCause::Cache:
        return "This cache keeps all its arguments and results alive, a method's self among them. Give it a "
               "limit, clear it, or remove it.";
    case LeakCause::KeptException:
        return "A kept exception holds its traceback, and so every tensor in those frames. Keep str(error) "
               "instead.";
    case LeakCause::ReferenceCycle:
        return "This makes a reference cycle, so its tensors wait for the garbage collector. Break the "
               "cycle, or use a weakref.";
    case LeakCause::Unknown:
        break;
    }
    return "The tensors that are made here outlive their batch, and a library or C++ code holds them. Pass "
           "it detached copies or plain numbers.";
}

Finding findingOn(const Keeper& keeper)
{
    const std::string stored =
        keeper.stored.file.empty() ? "" : concat(" It grows at ", describe(keeper.stored), ".");
    // A graph that has had its backward pass has let go of its tensors, but not of its nodes.
    const bool isSmall = keeper.bytes < mebibyte;
    return {concat("Retention: ", keeper.path, " keeps ", isSmall ? "graphs and " : "",
                   formatBytes(keeper.bytes), " of tensors from earlier batches.", stored),
            std::string(adviceOn(keeper.cause)), keeper.toEdit};
}

std::optional<Finding> judge(const MemoryHistory& history)
{
    if (history.keepers)
        return history.keepers->empty() ? std::nullopt : std::optional(findingOn(history.keepers->front()));
    for (const Leftovers& leftovers : history.leftovers) {
        const std::optional<std::int64_t> growth = leftovers.growth();
        if (!growth)
            continue;
        const std::string source = leftovers.grewMost ? describe(*leftovers.grewMost) : "";
        const std::string evidence =
            leftovers.isOfLosses ? concat("something keeps the losses from ", source, ", each with its graph")
                                 : concat("what is left grows by ", formatBytes(*growth), " ", leftovers.unit,
                                          source.empty() ? "" : ", most of all from ", source);
        return Finding{concat("Retention: ", evidence, ". Smaller batches will not help."),
                       "Something keeps tensors after their batch. Keep loss.item() or "
                       "tensor.detach().cpu(), and not the tensor.",
                       leftovers.grewMost};
    }
    return std::nullopt;
}

} // namespace

extern const Verdict retention{"retention", "Retention", Verdict::Health::Bad, judge};

} // namespace astarscope::verdicts
