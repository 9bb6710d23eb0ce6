#include "core/profiler/sources/snapshot/snapshot_history.h"

#include "core/base/text.h"
#include "core/profiler/line_timeline.h"
#include "core/profiler/replay/replay.h"
#include "core/profiler/sources/snapshot/snapshot_inference.h"
#include "core/profiler/sources/snapshot/snapshot_loop.h"

#include <algorithm>
#include <future>
#include <numeric>

namespace astarscope {
namespace {

/// In whole blocks, as PyTorch counts them, after each event.
std::vector<std::int64_t> allocatedAlong(const Snapshot& snapshot)
{
    std::vector<std::int64_t> levels(snapshot.events + 1);
    for (const Snapshot::Block& block : snapshot.blocks) {
        if (block.freed <= block.allocated)
            continue;
        levels[block.allocated] += block.bytes;
        if (block.freed != Snapshot::never)
            levels[block.freed] -= block.bytes;
    }
    std::partial_sum(levels.begin(), levels.end(), levels.begin());
    return levels;
}

std::vector<Holder> holdersAtEnd(const Snapshot& snapshot)
{
    std::vector<Holder> holders;
    holders.reserve(snapshot.places.size());
    for (const SourceLine& place : snapshot.places)
        holders.push_back({place});
    for (const Snapshot::Block& block : snapshot.blocks)
        holders[block.line].bytes += block.freed == Snapshot::never ? block.bytes : 0;
    return largestFirst(std::move(holders));
}

Leftovers leftAfterBatches(const LineTimeline& timeline)
{
    const std::vector<std::int32_t> ends = timeline.snapshot->batchEnds();
    Leftovers leftovers{.unit = "a batch"};
    for (std::int32_t batch = 0; const std::int32_t end : ends)
        leftovers.levels.push_back({++batch, timeline.total.at(end)});
    std::int64_t most = 0;
    for (const LineTimeline::Line& line : timeline.lines) {
        const std::int64_t growth = ends.size() > 1 ? line.bytes.at(ends.back()) - line.bytes.at(ends[1]) : 0;
        if (growth > most && !line.place.file.empty()) {
            most = growth;
            leftovers.grewMost = line.place;
        }
    }
    return leftovers;
}

Capacity capacityOf(const Snapshot& snapshot, std::int64_t recordedPeak)
{
    AllocationTrace trace = allocationsOf(snapshot);
    if (snapshot.isExpandable()) {
        const std::int64_t mapped = peakMappedBy(trace);
        return {recordedPeak, mapped, mapped};
    }
    auto mapped = std::async(std::launch::async, [trace] { return peakMappedBy(trace); });
    std::int64_t peak = peakReservedBy(trace).value_or(Card::unlimited);
    if (peak != recordedPeak) { // A snapshot does not say which PyTorch wrote it, and so how that broke ties.
        trace.tieBreak = CachingAllocator::TieBreak::Address;
        peak = peakReservedBy(trace).value_or(Card::unlimited);
    }
    return {peak, leastCapacityFor(trace, peak), mapped.get()};
}

} // namespace

MemoryHistory historyOfSnapshot(const Run& run)
{
    const LineTimeline& timeline = *run.lines();
    const Snapshot& snapshot = *timeline.snapshot;
    const std::vector<std::int64_t> allocated = allocatedAlong(snapshot);
    MemoryHistory history{.device = *run.start(),
                          .peakAllocated = *std::max_element(allocated.begin(), allocated.end()),
                          .peakReserved = timeline.ceiling.highest().bytes,
                          .allocated = allocated.back(),
                          .reserved = timeline.ceiling.at(snapshot.events),
                          .holdersAtEnd = holdersAtEnd(snapshot),
                          .leftovers = {leftAfterBatches(timeline)}};
    history.capacity = capacityOf(snapshot, history.peakReserved);

    const std::int32_t position = positionOfPeak(snapshot, timeline.total);
    for (const LineTimeline::Line& line : timeline.lines)
        history.peak.holders.push_back({line.place, line.bytes.at(position), line.perStep});
    history.peak.holders = largestFirst(std::move(history.peak.holders));
    history.peak.otherBytes = allocated[position] - timeline.total.at(position);
    history.peak.steps = findLoop(snapshot, timeline.total).steps;

    if (const Snapshot::Oom* const oom = snapshot.fatalOom()) {
        const std::int64_t room = timeline.ceiling.at(position) + oom->freeOnDevice;
        // A process may be capped below what the device has free, so the holes must add up to the request
        // too.
        const bool fitsInHoles = timeline.ceiling.at(position) - allocated[position] >= oom->requested;
        history.oom = {.account = concat("It ran out at event ", groupDigits(position), ", asking for ",
                                         formatBytes(oom->requested), "."),
                       .traceback = oom->traceback,
                       .isFragmentation = fitsInHoles && history.capacity->leastIfExpandable <= room &&
                                          !snapshot.isExpandable()};
    }
    if (snapshot.unmatchedEvents > 0) {
        history.caveat = concat("The trace has gaps, with ", counted(snapshot.unmatchedEvents, "event"),
                                " unmatched, so only the figures at its end are exact.");
    }
    return history;
}

} // namespace astarscope
