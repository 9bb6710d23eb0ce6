#include "core/profiler/sources/run_history.h"

#include "core/base/text.h"
#include "core/memory/size_rules.h"
#include "core/profiler/sources/trace_history.h"

#include <algorithm>

namespace astarscope {
namespace {

using Peak = MemoryHistory::Peak;

std::vector<Holder> holdersOf(const OwnerBytes& owners, std::int32_t denseSteps = 0)
{
    std::vector<Holder> holders;
    for (const Owner owner : enumValues<Owner>()) {
        const bool grows = owner == Owner::SavedSteps && denseSteps > 0;
        holders.push_back(
            {{.source = describe(owner)}, owners[owner], grows ? owners[owner] / denseSteps : 0});
    }
    return largestFirst(std::move(holders));
}

Peak peakOfSearch(const Run& run)
{
    MemorySample highest;
    for (const MemorySample& sample : run.memory().samples()) {
        if (sample.allocated > highest.allocated)
            highest = sample;
    }
    const bool isDense = run.search() && run.search()->start().options.engine == Engine::Dense &&
                         highest.byOwner[Owner::SavedSteps] > 0;
    const std::int32_t steps = isDense ? std::min(highest.position, run.forwardSteps()) : 0;
    return {.holders = holdersOf(highest.byOwner, steps), .steps = steps};
}

Peak peakOf(const Run& run)
{
    Peak highest = peakOfSearch(run);
    for (const auto& detail : run.keptSearches()) {
        if (Peak peak = peakOfSearch(*detail); peak.bytes() > highest.bytes())
            highest = std::move(peak);
    }
    const std::vector<Owner> owners = run.oom() ? run.oom()->report.topOwners() : std::vector<Owner>{};
    if (highest.holders.empty() && run.oom())
        highest.holders = holdersOf(run.oom()->report.byOwner);

    const bool hasFigures = !run.batches().empty() || !run.epochs().empty() || run.oom();
    const bool trainsDensely = run.training() && run.training()->engine == Engine::Dense && hasFigures;
    if ((highest.steps > 0 || trainsDensely) && (owners.empty() || owners.front() == Owner::SavedSteps))
        highest.loop = MemoryHistory::Loop::DenseEngine;
    else
        highest.steps = 0;
    return highest;
}

bool ranOut(const Run& run)
{
    return run.end() && run.end()->outcome == Outcome::OutOfMemory && run.oom();
}

void addTotals(const Run& run, MemoryHistory& history)
{
    const auto reach = [&](std::int64_t peak, std::int64_t allocated, std::int64_t reserved) {
        history.peakAllocated = std::max(history.peakAllocated, peak);
        history.peakReserved = std::max(history.peakReserved, reserved);
        history.allocated = allocated;
        history.reserved = reserved;
    };
    const auto reachEndOf = [&](const auto& period) {
        reach(period.peakAllocated, period.allocated, period.reserved);
    };
    const auto reachOom = [&] {
        const OomReport& report = run.oom()->report;
        reach(report.allocated, report.allocated, report.reserved);
    };
    if (run.oom())
        reachOom();
    for (const MemorySample& sample : run.memory().samples()) {
        history.peakReserved = std::max(history.peakReserved, sample.peakReserved);
        if (sample.position != Run::cleanupPosition)
            reachEndOf(sample);
    }
    std::for_each(run.batches().begin(), run.batches().end(), reachEndOf);
    std::for_each(run.epochs().begin(), run.epochs().end(), reachEndOf);
    if (!run.batches().empty() && !run.epochs().empty() &&
        run.batches().back().epoch > run.epochs().back().epoch)
        reachEndOf(run.batches().back());
    if (ranOut(run))
        reachOom();
}

std::string accountOfOom(const Run& run)
{
    const OomEvent& oom = *run.oom();
    if (oom.splitInto > 0) {
        return run.batchSplit()
                   ? concat("Chunks of ", run.batchSplit()->splitInto, " fit.")
                   : concat("Whole batches fit, and validation does in chunks of ", oom.splitInto, ".");
    }
    if (!run.training())
        return concat("It ran out ", describe(oom.report.stamp), ".");
    const bool hasStep = oom.profile && oom.report.stamp.step > 0;
    const bool hasLine = oom.profile && !oom.profile->traceback.empty();
    return concat("It ran out in epoch ", oom.report.stamp.epoch,
                  hasStep ? concat(", at step ", groupDigits(oom.report.stamp.step)) : "",
                  hasLine ? concat(", in ", describe(oom.profile->traceback.back())) : "", ".");
}

std::optional<MemoryHistory::Oom> oomOf(const Run& run)
{
    if (!run.oom())
        return std::nullopt;
    const OomEvent& last = *run.oom();
    const Stamp& stamp = last.report.stamp;
    const bool wentOn =
        !run.batches().empty() && std::pair(run.batches().back().epoch, run.batches().back().batch) >=
                                      std::pair(stamp.epoch, stamp.batch);
    if (wentOn && !ranOut(run) && last.splitInto == 0)
        return std::nullopt;

    const OomReport& report = (last.splitInto > 0 && run.batchSplit() ? *run.batchSplit() : last).report;
    MemoryHistory::Oom oom{.account = accountOfOom(run),
                           .remedy = last.remedy,
                           .isFragmentation = last.splitInto == 0 && report.cause == OomCause::Fragmentation};
    if (const std::vector<Owner> owners = report.topOwners(); !owners.empty())
        oom.cause = concat("the ", describe(owners.front()), " of large maps or batches");
    else if (report.allocated == 0)
        oom.cause = "a first request that is larger than the memory";
    if (last.profile)
        oom.traceback = last.profile->traceback;
    return oom;
}

} // namespace

MemoryHistory historyOfRun(const Run& run)
{
    MemoryHistory history{.device = *run.start(), .isWholeJob = run.forwardSteps() > 1, .oom = oomOf(run)};
    addTotals(run, history);
    if (const auto& end = run.end();
        end && (end->outcome == Outcome::Failed || end->outcome == Outcome::DeviceFailure))
        history.failure = {end->message, end->profile ? end->profile->traceback : std::vector<SourceLine>()};
    if (run.training() && run.training()->isTraced) {
        addTrace(run, history);
        return history;
    }
    history.peak = peakOf(run);
    history.leftovers = {leftAfterEpochs(run)};
    history.holdersAtEnd = holdersOf(run.epochs().empty() ? run.memory().sampleAt(run.lastPosition()).byOwner
                                                          : run.epochs().back().byOwner);
    return history;
}

Leftovers leftAfterEpochs(const Run& run)
{
    Leftovers leftovers{.unit = "an epoch", .creep = mebibyte};
    for (const EpochEnd& epoch : run.epochs()) {
        leftovers.levels.push_back({epoch.epoch, epoch.allocated});
        leftovers.isExact = epoch.byOwner != OwnerBytes{}; // Only our own allocator knows the owners.
    }
    // A script's last epoch is known to have ended only once it has returned, and dropped its lists.
    if (run.end() && leftovers.levels.size() > 3 && run.training()->isTraced)
        leftovers.levels.pop_back();
    return leftovers;
}

} // namespace astarscope
