#include "core/runs/profiles/explanation.h"

#include "core/base/text.h"
#include "core/runs/profiles/findings.h"
#include "core/runs/profiles/line_timeline.h"
#include "core/runs/profiles/retention.h"
#include "core/runs/snapshots/snapshot_explanation.h"

#include <algorithm>

namespace astarscope {
namespace {

/// Fewer turns are more likely a network's layers than an unrolled loop.
constexpr std::int32_t fewestSteps = 32;

/// The highest point of which a run knows the holders.
struct Peak {
    std::int64_t bytes = 0;
    std::int32_t steps = 0; ///< Of a loop whose growth makes up much of it; otherwise 0.
    std::vector<Holder> holders;
    bool isTraced = false;
    std::int64_t untraced = 0;
};

Peak peakOf(const OwnerBytes& owners, std::int32_t denseSteps)
{
    Peak peak{.steps = owners[Owner::SavedSteps] > 0 ? denseSteps : 0};
    for (const Owner owner : enumValues<Owner>()) {
        const bool grows = owner == Owner::SavedSteps && denseSteps > 0;
        if (owners[owner] > 0)
            peak.holders.push_back(
                {{.source = describe(owner)}, owners[owner], grows ? owners[owner] / denseSteps : 0});
    }
    return peak;
}

Peak peakOfSearch(const Run& run)
{
    MemorySample highest;
    for (const MemorySample& sample : run.memory().samples()) {
        if (sample.allocated > highest.allocated)
            highest = sample;
    }
    const bool isDense = run.search() && run.search()->start().options.engine == Engine::Dense;
    Peak peak = peakOf(highest.byOwner, isDense ? std::min(highest.position, run.forwardSteps()) : 0);
    peak.bytes = highest.allocated;
    return peak;
}

Peak peakOf(const Profile& profile, std::int64_t onDevice)
{
    Peak peak{.bytes = profile.total(&LineMemory::atPeak), .isTraced = true};
    for (const LineMemory& line : profile.lines) {
        if (line.atPeak > 0)
            peak.holders.push_back(
                {line.place.file.empty() ? SourceLine{.source = describe(line.place)} : line.place,
                 line.atPeak, line.perStep});
    }
    peak.untraced = std::max<std::int64_t>(onDevice - peak.bytes, 0);
    if (profile.steps > 0 && profile.total(&LineMemory::perStep) > peak.bytes / 4 / profile.steps)
        peak.steps = profile.steps;
    return peak;
}

bool ranOut(const Run& run)
{
    return run.end() && run.end()->outcome == Outcome::OutOfMemory && run.oom();
}

Peak peakOfTraining(const Run& run)
{
    Peak highest;
    const auto consider = [&](const std::shared_ptr<const Profile>& profile, std::int64_t onDevice) {
        if (profile && (!highest.isTraced || profile->total(&LineMemory::atPeak) > highest.bytes))
            highest = peakOf(*profile, onDevice);
    };
    for (const BatchEnd& batch : run.batches())
        consider(batch.profile, batch.peakAllocated);
    for (const EpochEnd& epoch : run.epochs())
        consider(epoch.profile, epoch.peakAllocated);
    if (const std::optional<OomEvent>& oom = run.oom()) {
        if (oom->profile && oom->profile->steps > 0)
            return peakOf(*oom->profile, oom->report.allocated);
        consider(oom->profile, oom->report.allocated);
    }
    if (highest.isTraced)
        return highest;

    for (const auto& detail : run.details()) {
        if (Peak peak = peakOfSearch(*detail); peak.bytes > highest.bytes)
            highest = std::move(peak);
    }
    if (highest.holders.empty() && run.oom())
        return peakOf(run.oom()->report.byOwner, 0);
    return highest;
}

void addTotals(const Run& run, Explanation& explanation)
{
    const auto reach = [&](const auto& period) {
        explanation.peakAllocated = std::max(explanation.peakAllocated, period.peakAllocated);
        explanation.allocated = period.allocated;
        explanation.reserved = period.reserved;
    };
    for (const MemorySample& sample : run.memory().samples()) {
        if (sample.position != Run::cleanupPosition)
            reach(sample);
    }
    std::for_each(run.batches().begin(), run.batches().end(), reach);
    std::for_each(run.epochs().begin(), run.epochs().end(), reach);
    if (!run.batches().empty() && !run.epochs().empty() &&
        run.batches().back().epoch > run.epochs().back().epoch)
        reach(run.batches().back());
    if (run.oom())
        explanation.peakAllocated = std::max(explanation.peakAllocated, run.oom()->report.allocated);
    if (ranOut(run)) {
        explanation.allocated = run.oom()->report.allocated;
        explanation.reserved = run.oom()->report.reserved;
    }
}

/// How the run came through its OOMs, as a sentence after a space.
std::string describeEnding(const Run& run)
{
    if (!run.oom())
        return "";
    const OomEvent& oom = *run.oom();
    if (oom.splitInto > 0) {
        return run.batchSplit()
                   ? concat(" Chunks of ", run.batchSplit()->splitInto, " fit.")
                   : concat(" Whole batches fit, and validation does in chunks of ", oom.splitInto, ".");
    }
    if (!ranOut(run))
        return "";
    if (!run.training())
        return concat(" It ran out ", describe(oom.report.stamp), ".");
    const bool hasStep = oom.profile && oom.report.stamp.step > 0;
    const bool hasLine = oom.profile && !oom.profile->traceback.empty();
    return concat(" It ran out in epoch ", oom.report.stamp.epoch,
                  hasStep ? concat(", at step ", groupDigits(oom.report.stamp.step)) : "",
                  hasLine ? concat(", in ", describe(oom.profile->traceback.back())) : "", ".");
}

std::optional<Finding> findRetention(const Run& run)
{
    const std::optional<std::int64_t> growth = floorGrowth(run);
    const LineMemory* const line = retainingLine(run);
    if (!growth && line == nullptr)
        return std::nullopt;
    std::string evidence;
    if (growth)
        evidence = concat("what is left at an epoch's end grows by ", formatBytes(*growth), " an epoch, so ");
    if (line == nullptr)
        evidence += "something keeps each batch's graph";
    else if (line->keptLosses > 1)
        evidence +=
            concat("something keeps the losses from ", describe(line->place), ", each with its graph");
    else
        evidence += concat("something keeps the tensors from ", describe(line->place), " after their batch");
    return retentionFinding(evidence);
}

std::optional<Finding> findFragmentation(const Run& run)
{
    if (!ranOut(run) || run.oom()->report.cause != OomCause::Fragmentation)
        return std::nullopt;
    const OomReport& report = run.oom()->report;
    return Finding{Verdict::Fragmentation,
                   concat("Fragmentation: ", formatBytes(report.reserved), " was reserved and only ",
                          formatBytes(report.allocated), " in use, but no free block was large enough."),
                   run.oom()->remedy};
}

std::optional<Finding> findGrowth(const Run& run, const Peak& peak)
{
    if (!peak.isTraced) {
        const bool isDenseTraining =
            run.training() && run.training()->engine == Engine::Dense && !run.training()->isTraced;
        const bool hasFigures = !run.batches().empty() || !run.epochs().empty() || run.oom();
        const std::vector<Owner> owners = run.oom() ? run.oom()->report.topOwners() : std::vector<Owner>{};
        const bool hasOtherCause = !owners.empty() && owners.front() != Owner::SavedSteps;
        if (hasOtherCause || (peak.steps == 0 && !(isDenseTraining && hasFigures)))
            return std::nullopt;
        return Finding{
            Verdict::PerStepGrowth,
            "Growth with each step: the peak comes from long searches, whose steps the dense engine saves.",
            "Use the sparse engine, which gives the same gradient and saves no maps for its steps."};
    }
    // A loop that an OOM cut short would have gone on.
    if (peak.steps < (run.oom() ? 1 : fewestSteps))
        return std::nullopt;
    return growthFinding(peak.holders, peak.steps);
}

std::string describeCause(const OomReport& report, const Peak& peak)
{
    if (const std::vector<Owner> owners = report.topOwners(); !owners.empty())
        return concat("the ", describe(owners.front()), " of large maps or batches");
    const auto line = std::find_if(peak.holders.begin(), peak.holders.end(),
                                   [](const Holder& holder) { return !holder.place.file.empty(); });
    if (line != peak.holders.end())
        return concat("the tensors of ", describe(line->place), " above all");
    return report.allocated > 0 ? "large maps or batches" : "the budget is too small to begin";
}

/// For a run in which nothing was seen to grow.
Finding judgeLevel(const Run& run, const Peak& peak, std::int64_t peakAllocated)
{
    const std::vector<EpochEnd>& epochs = run.epochs();
    std::string flat;
    if (epochs.size() >= 2 && !mayBeWarmingUp(run))
        flat = concat("Flat: ", formatBytes(epochs.back().allocated), " is left at the end of each epoch. ");
    else if (hasEnoughTracedBatches(run))
        flat = "Flat: no line keeps more from batch to batch. ";
    else if (run.forwardSteps() > 1)
        flat = "Flat: the search saves no maps for its steps. ";

    if (const std::optional<OomEvent>& oom = run.oom()) {
        const OomReport& report = (oom->splitInto > 0 && run.batchSplit() ? run.batchSplit() : oom)->report;
        return {
            Verdict::HighPeak,
            concat(run.training() ? flat : "", "The peak is high, from ", describeCause(report, peak), "."),
            oom->remedy};
    }
    if (peakAllocated == 0 && epochs.empty())
        return {Verdict::TooShort, run.training() ? "No epoch has ended yet." : "No memory was recorded."};

    const auto highest =
        std::max_element(epochs.begin(), epochs.end(), [](const EpochEnd& a, const EpochEnd& b) {
            return a.peakAllocated < b.peakAllocated;
        });
    const std::string level =
        concat("The peak is ", formatBytes(peakAllocated), ", under a budget of ",
               formatBytes(epochs.empty() ? run.start()->budget : highest->budget), ".");
    if (flat.empty())
        return {Verdict::TooShort, concat(level, " The run is too short to tell whether memory is kept.")};
    return {Verdict::Flat, flat + level};
}

} // namespace

Explanation explain(const Run& run)
{
    if (run.lines() && run.lines()->snapshot)
        return explainSnapshot(*run.lines());
    Explanation explanation;
    addTotals(run, explanation);
    Peak peak = run.training() ? peakOfTraining(run) : peakOfSearch(run);
    putLargestFirst(peak.holders);

    std::optional<Finding> finding = findRetention(run);
    if (!finding)
        finding = findGrowth(run, peak);
    if (!finding)
        finding = findFragmentation(run);
    if (!finding)
        finding = judgeLevel(run, peak, explanation.peakAllocated);

    explanation.verdict = finding->verdict;
    explanation.summary = finding->summary + describeEnding(run);
    explanation.remedy = std::move(finding->remedy);
    explanation.holders = std::move(peak.holders);
    explanation.otherBytes = peak.untraced;
    explanation.steps = peak.steps;
    return explanation;
}

} // namespace astarscope
