#include "core/profiler/sources/snapshot/snapshot_runs.h"

#include "core/base/text.h"
#include "core/memory/size_rules.h"
#include "core/profiler/line_timeline.h"
#include "core/profiler/sources/snapshot/snapshot_loop.h"
#include "core/profiler/sources/snapshot/snapshot_reader.h"
#include "core/profiler/sources/trace_history.h"
#include "core/storage/input_file.h"

#include <algorithm>

namespace astarscope {
namespace {

struct Change {
    std::int32_t position;
    std::int32_t line;
    std::int64_t bytes;
};

void addLifetime(std::vector<Change>& changes, const Change& beginning, std::int32_t end)
{
    if (end <= beginning.position)
        return;
    changes.push_back(beginning);
    if (end != Snapshot::never)
        changes.push_back({end, beginning.line, -beginning.bytes});
}

void putInOrder(std::vector<Change>& changes)
{
    std::sort(changes.begin(), changes.end(),
              [](const Change& a, const Change& b) { return a.position < b.position; });
}

void addMemory(LineTimeline& timeline, const Snapshot& snapshot)
{
    std::vector<Change> changes;
    for (const Snapshot::Segment& segment : snapshot.segments)
        addLifetime(changes, {segment.acquired, 0, segment.bytes}, segment.released);
    putInOrder(changes);
    for (const Change& change : changes)
        timeline.ceiling.add(change.position, change.bytes);

    changes.clear();
    for (const Snapshot::Block& block : snapshot.blocks)
        addLifetime(changes, {block.allocated, block.line, block.requested}, block.freed);
    putInOrder(changes);
    for (const SourceLine& place : snapshot.places)
        timeline.lines.push_back({place});
    for (const Change& change : changes) {
        timeline.lines[change.line].bytes.add(change.position, change.bytes);
        timeline.total.add(change.position, change.bytes);
    }
    for (const auto& [line, bytes] : findLoop(snapshot, timeline.total).bytesPerStep)
        timeline.lines[line].perStep = bytes;
    timeline.rankLines();
}

void addMarks(LineTimeline& timeline, const Snapshot& snapshot)
{
    for (const Snapshot::Annotation& annotation : snapshot.annotations)
        timeline.marks.push_back({annotation.first, annotation.last, false, annotation.name});
    for (const Snapshot::Oom& oom : snapshot.ooms) {
        timeline.marks.push_back(
            {oom.position, oom.position, !oom.wasSurvived,
             concat(oom.wasSurvived ? "A refusal that the program got over: " : "Out of memory: ",
                    formatBytes(oom.requested), " was asked for, with ",
                    formatBytes(timeline.total.at(oom.position)), " in use, ",
                    formatBytes(timeline.ceiling.at(oom.position)), " reserved and ",
                    formatBytes(oom.freeOnDevice), " free on the device."),
             oom.traceback});
    }
    std::stable_sort(timeline.marks.begin(), timeline.marks.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
}

} // namespace

bool looksLikeSnapshot(const std::filesystem::path& path)
{
    const std::string extension = extensionOf(path);
    return extension == ".pickle" || extension == ".pkl" ||
           (isFile(path) && readFileStart(path, 1) == "\x80");
}

Run runOf(Snapshot snapshot)
{
    const auto timeline = std::make_shared<LineTimeline>();
    timeline->along = LineTimeline::Along::Events;
    timeline->lastPosition = snapshot.events;
    addMemory(*timeline, snapshot);
    addMarks(*timeline, snapshot);
    RunStart start{concat("cuda:", snapshot.device), "A snapshot does not name its GPU.", MemoryKind::Gpu};
    timeline->snapshot = std::make_shared<Snapshot>(std::move(snapshot));
    return Run::ofLines(timeline, timeline->lastPosition, std::move(start));
}

std::vector<Run> readRunsOrSnapshot(const std::filesystem::path& path)
{
    std::vector<Run> runs;
    if (!looksLikeSnapshot(path)) {
        Run run = readRun(path);
        runs = otherDevicesOf(run);
        runs.insert(runs.begin(), std::move(run));
        return runs;
    }
    const std::string bytes = readFile(path, gibibyte);
    for (Snapshot& snapshot : namingFile(path, [&] { return decodeSnapshot(bytes); }))
        runs.push_back(runOf(std::move(snapshot)));
    return runs;
}

const Snapshot* snapshotOf(const Run& run)
{
    return run.lines() ? run.lines()->snapshot.get() : nullptr;
}

} // namespace astarscope
