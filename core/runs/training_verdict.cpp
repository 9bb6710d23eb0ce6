#include "core/runs/training_verdict.h"

#include "core/base/text.h"
#include "core/memory/size_rules.h"

#include <algorithm>

namespace astarscope {
namespace {

std::string describePeak(const OomReport& report)
{
    const std::vector<Owner> owners = report.topOwners();
    if (owners.empty())
        return report.allocated > 0 ? "large maps or batches" : "the budget is too small to begin";
    return owners.front() == Owner::SavedSteps
               ? "long searches, whose steps the dense engine saves"
               : concat("the ", describe(owners.front()), " of large maps or batches");
}

/// Another program's figures have no owners, and creep up with its lists of losses and the like.
bool floorRises(const EpochEnd& earlier, const EpochEnd& later)
{
    const std::int64_t creep = later.byOwner == OwnerBytes{} ? mebibyte : 0;
    return later.allocated - earlier.allocated > creep * (later.epoch - earlier.epoch);
}

} // namespace

std::string describe(const EpochEnd& epoch)
{
    std::string scores;
    for (const auto& [name, value, decimals] :
         {std::tuple{"loss ", epoch.loss, 4}, std::tuple{"validation ", epoch.validationLoss, 4},
          std::tuple{"Opt ", epoch.opt, 1}, std::tuple{"Exp ", epoch.exp, 1},
          std::tuple{"Hmean ", epoch.hmean, 1}}) {
        if (value)
            scores += concat(scores.empty() ? "" : ", ", name, withDecimals(*value, decimals));
    }
    return concat("Epoch ", epoch.epoch, ": ", scores, scores.empty() ? "" : "; ", "peak ",
                  formatBytes(epoch.peakAllocated), ", ", formatBytes(epoch.allocated), " held at the end; ",
                  withDecimals(epoch.seconds, 1), " s");
}

std::optional<std::int64_t> retainedPerEpoch(const Run& run)
{
    const std::vector<EpochEnd>& epochs = run.epochs();
    if (epochs.size() < 2 || !floorRises(epochs[epochs.size() - 2], epochs.back()) ||
        !floorRises(epochs.front(), epochs.back()))
        return std::nullopt;
    return (epochs.back().allocated - epochs.front().allocated) / (std::ssize(epochs) - 1);
}

std::string verdictOnTraining(const Run& run)
{
    const std::vector<EpochEnd>& epochs = run.epochs();
    const bool ranOut = run.end() && run.end()->outcome == Outcome::OutOfMemory && run.oom();
    const std::string ending =
        ranOut ? concat(" It ran out in epoch ", run.oom()->report.stamp.epoch, ".") : "";

    if (const std::optional<std::int64_t> growth = retainedPerEpoch(run)) {
        return concat("Retention: what is left at an epoch's end grows by ", formatBytes(*growth),
                      " an epoch, so something keeps each batch's graph. Smaller batches will not help.",
                      ending);
    }
    const std::string flat = epochs.size() < 2 ? ""
                                               : concat("Flat: ", formatBytes(epochs.back().allocated),
                                                        " is left at the end of each epoch. ");
    if (run.oom()) {
        const OomEvent& oom = run.oom()->splitInto > 0 && run.batchSplit() ? *run.batchSplit() : *run.oom();
        const std::string fit =
            run.batchSplit()
                ? concat(" Chunks of ", oom.splitInto, " fit.")
                : concat(" Whole batches fit, and validation does in chunks of ", oom.splitInto, ".");
        return concat(flat, "The peak is high, from ", describePeak(oom.report), ".",
                      oom.splitInto == 0 ? ending : fit);
    }
    if (epochs.empty())
        return "No epoch has ended yet.";
    const auto highest =
        std::max_element(epochs.begin(), epochs.end(), [](const EpochEnd& a, const EpochEnd& b) {
            return a.peakAllocated < b.peakAllocated;
        });
    return concat(flat, "The peak is ", formatBytes(highest->peakAllocated), ", under a budget of ",
                  formatBytes(highest->budget), ".");
}

} // namespace astarscope
