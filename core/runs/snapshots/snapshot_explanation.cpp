#include "core/runs/snapshots/snapshot_explanation.h"

#include "core/base/text.h"
#include "core/memory/size_rules.h"
#include "core/runs/profiles/findings.h"
#include "core/runs/profiles/retention.h"
#include "core/runs/snapshots/snapshot.h"
#include "core/runs/snapshots/snapshot_loop.h"

#include <algorithm>

namespace astarscope {
namespace {

using Line = LineTimeline::Line;

/// Null if the figure is positive for no line of code.
const Line* largestLine(const LineTimeline& timeline, const auto& figureOf)
{
    const Line* found = nullptr;
    std::int64_t most = 0;
    for (const Line& line : timeline.lines) {
        if (const std::int64_t figure = figureOf(line.bytes); figure > most && !line.place.file.empty()) {
            most = figure;
            found = &line;
        }
    }
    return found;
}

/// PyTorch annotates each step of an optimiser.
std::vector<std::int32_t> batchEndsOf(const Snapshot& snapshot)
{
    std::vector<std::int32_t> ends;
    for (const Snapshot::Annotation& annotation : snapshot.annotations) {
        if (annotation.name.starts_with("Optimizer.step") &&
            annotation.last > (ends.empty() ? 0 : ends.back()))
            ends.push_back(annotation.last);
    }
    return ends;
}

std::optional<Finding> findRetention(const LineTimeline& timeline, const std::vector<std::int32_t>& ends)
{
    std::vector<std::int64_t> floors(ends.size());
    std::transform(ends.begin(), ends.end(), floors.begin(),
                   [&](std::int32_t end) { return timeline.total.at(end); });
    if (ends.size() < fewestBatches || !pilesUp(floors))
        return std::nullopt;
    const Line* const line = largestLine(
        timeline, [&](const ByteSeries& bytes) { return bytes.at(ends.back()) - bytes.at(ends[1]); });
    return retentionFinding(concat("what is left after an optimiser's step grows by ",
                                   formatBytes((floors.back() - floors[1]) / (std::ssize(floors) - 2)),
                                   " a batch",
                                   line ? concat(", most of all from ", describe(line->place)) : ""));
}

std::optional<Finding> findFragmentation(const Snapshot& snapshot, std::int64_t peak)
{
    const bool ranOut = !snapshot.ooms.empty();
    std::int64_t reserved = 0;
    std::int64_t inHoles = 0; // A segment that is wholly free can go back to the device.
    for (const auto& [segment, blocks] :
         snapshot.layoutAt(ranOut ? snapshot.ooms.back().position : snapshot.events)) {
        reserved += segment.bytes;
        inHoles += blocks.empty() ? 0 : segment.bytes;
        for (const Snapshot::Block& block : blocks)
            inHoles -= block.bytes;
    }
    // Every allocator has some holes, and a few segments are mostly holes by design.
    const bool matters = ranOut ? inHoles >= snapshot.ooms.back().requested && inHoles > reserved / 10
                                : std::min(inHoles, reserved - peak) > std::max(reserved / 3, 64 * mebibyte);
    if (!matters)
        return std::nullopt;
    return Finding{Verdict::Fragmentation,
                   concat("Fragmentation: of ", formatBytes(reserved), " reserved, ", formatBytes(inHoles),
                          " lies free between blocks that are in use."),
                   "Set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True, or keep the tensors' sizes alike "
                   "from batch to batch."};
}

Finding judgeLevel(const LineTimeline& timeline, const Explanation& figures, std::size_t batches)
{
    const Snapshot& snapshot = *timeline.snapshot;
    const bool ranOut = !snapshot.ooms.empty();
    const std::string peak = concat("The peak is ", formatBytes(figures.peakAllocated));
    if (!ranOut && batches >= fewestBatches)
        return {Verdict::Flat, concat("Flat: no more is left from batch to batch. ", peak, ".")};
    if (!ranOut && figures.peakAllocated / 2 <= figures.allocated)
        return {Verdict::TooShort, concat(peak, ". The trace is too short to tell whether memory is kept.")};
    const std::int32_t position = ranOut ? snapshot.ooms.back().position : timeline.total.highest().position;
    const Line* const line =
        largestLine(timeline, [&](const ByteSeries& bytes) { return bytes.at(position); });
    return {Verdict::HighPeak,
            concat("The peak is high, at ", formatBytes(figures.peakAllocated),
                   line ? concat(", from the tensors of ", describe(line->place), " above all.") : "."),
            "Use smaller batches, checkpointing or a lower precision."};
}

std::string describeEnding(const Snapshot& snapshot)
{
    std::string text;
    if (!snapshot.ooms.empty()) {
        text = concat(" It ran out at event ", groupDigits(snapshot.ooms.back().position), ", asking for ",
                      formatBytes(snapshot.ooms.back().requested), ".");
    }
    if (snapshot.unmatchedEvents > 0) {
        text += concat(" The trace has gaps, with ", counted(snapshot.unmatchedEvents, "event"),
                       " unmatched, so only the figures at its end are exact.");
    }
    return text;
}

} // namespace

Explanation explainSnapshot(const LineTimeline& timeline)
{
    const Snapshot& snapshot = *timeline.snapshot;
    const SnapshotLoop loop = findLoop(snapshot, timeline.total);
    Explanation explanation;
    std::vector<Holder>& holders = explanation.holders;
    for (const SourceLine& place : snapshot.places)
        holders.push_back({place});
    for (const auto& [line, bytes] : loop.bytesPerStep)
        holders[line].bytesPerStep = bytes;
    for (const Snapshot::Block& block : snapshot.blocks) {
        const std::int64_t held = block.freed == Snapshot::never ? block.bytes : 0;
        holders[block.line].bytes += held;
        explanation.allocated += held;
    }
    std::erase_if(holders,
                  [](const Holder& holder) { return holder.bytes == 0 && holder.bytesPerStep == 0; });
    putLargestFirst(holders);
    explanation.reserved = timeline.ceiling.at(snapshot.events);
    explanation.peakAllocated = std::max(timeline.total.highest().bytes, explanation.allocated);
    explanation.steps = loop.steps;

    const std::vector<std::int32_t> batchEnds = batchEndsOf(snapshot);
    std::optional<Finding> finding = findRetention(timeline, batchEnds);
    if (!finding && loop.steps > 0)
        finding = growthFinding(holders, loop.steps);
    if (!finding)
        finding = findFragmentation(snapshot, explanation.peakAllocated);
    static_cast<Finding&>(explanation) =
        finding ? *finding : judgeLevel(timeline, explanation, batchEnds.size());
    explanation.summary += describeEnding(snapshot);
    return explanation;
}

} // namespace astarscope
