#include "core/profiler/sources/snapshot/snapshot_reader.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/profiler/sources/snapshot/snapshot_inference.h"
#include "core/profiler/sources/snapshot/stack_reader.h"

#include <algorithm>
#include <numeric>

namespace astarscope {
namespace {

using Object = Pickle::Object;
using Objects = std::span<const Object>;

constexpr Pickle::Rules rules{.mostObjects = 40'000'000, .mayNameClasses = false};
constexpr std::int64_t mostDevices = 64;
constexpr std::size_t mostOoms = 100; // The last ones of each device.

// Together they keep every sum within 64 bits.
constexpr std::int64_t mostEntries = 4'000'000;
constexpr std::int64_t mostBytes = std::int64_t{1} << 39;
constexpr std::int64_t mostAddress = std::int64_t{1} << 62;

class Reader {
public:
    explicit Reader(const Pickle& pickle) : m_pickle(pickle), m_stacks(pickle) {}

    std::vector<Snapshot> read() &&
    {
        // PyTorch 1.13 gave only the list of segments.
        if (m_pickle.kindOf(m_pickle.root()) == Pickle::Kind::Sequence)
            readDevices(m_pickle.itemsOf(m_pickle.root()), {});
        else
            readWhole({m_pickle, m_pickle.root(), "a PyTorch memory snapshot"});
        if (m_devices.empty())
            throw InputError("the snapshot holds no segments and no events");

        const std::vector<SourceLine> places = std::move(m_stacks).places();
        for (const auto& [place, lines] : m_tracebacks) {
            for (const std::int32_t line : lines)
                m_devices[place.first].ooms[place.second].traceback.push_back(places[line]);
        }
        std::vector<Snapshot> snapshots;
        for (auto& [device, snapshot] : m_devices) {
            snapshot.device = device;
            std::reverse(snapshot.ooms.begin(), snapshot.ooms.end());
            keepOwnPlaces(snapshot, places);
            restoreBlockSizes(snapshot);
            judgeOoms(snapshot);
            snapshots.push_back(std::move(snapshot));
        }
        return snapshots;
    }

private:
    static void keepOwnPlaces(Snapshot& snapshot, const std::vector<SourceLine>& places)
    {
        std::vector<std::int32_t> ownNumbers(places.size(), -1);
        for (Snapshot::Block& block : snapshot.blocks) {
            if (ownNumbers[block.line] < 0) {
                ownNumbers[block.line] = static_cast<std::int32_t>(snapshot.places.size());
                snapshot.places.push_back(places[block.line]);
            }
            block.line = ownNumbers[block.line];
        }
    }

    /// A small pickle can name one list any number of times, so it is the entries that are limited.
    void count(std::int64_t entries)
    {
        m_entries += entries;
        if (m_entries > mostEntries)
            throw InputError(concat("it holds more than ", groupDigits(mostEntries),
                                    " events, segments, blocks and annotations"));
    }

    Objects within(Objects entries)
    {
        count(std::ssize(entries));
        return entries;
    }

    void readWhole(const PickledRecord& root)
    {
        if (!root.find("segments"))
            throw InputError("this pickle is no PyTorch memory snapshot, since it has no \"segments\"");
        readDevices(root.list("segments"), root.list("device_traces"));
        for (const Object annotation : within(root.list("external_annotations")))
            readAnnotation({m_pickle, annotation, "an annotation"});
    }

    void readDevices(Objects segments, Objects traces)
    {
        for (const Object segment : within(segments))
            readSegment({m_pickle, segment, "a segment"});
        if (std::ssize(traces) > mostDevices)
            throw InputError(concat("it has traces of more than ", mostDevices, " devices"));
        for (std::int32_t device = 0; device < std::ssize(traces); ++device) {
            if (m_pickle.kindOf(traces[device]) != Pickle::Kind::Sequence)
                throw InputError("\"device_traces\" must hold a list of events for each device");
            if (!within(m_pickle.itemsOf(traces[device])).empty())
                m_devices.try_emplace(device);
        }
        for (const auto& [device, snapshot] : m_devices)
            readTrace(device, device < std::ssize(traces) ? m_pickle.itemsOf(traces[device]) : Objects());
    }

    void readSegment(const PickledRecord& record)
    {
        Snapshot& snapshot =
            m_devices[static_cast<std::int32_t>(record.numberOr(0, "device", mostDevices - 1))];
        const Snapshot::Segment segment{.address = record.number("address", mostAddress),
                                        .bytes = record.number("total_size", mostBytes),
                                        .isExpandable = record.numberOr(0, "is_expandable", 1) == 1,
                                        .stream = record.numberOr(0, "stream", mostAddress)};
        snapshot.segments.push_back(segment);
        std::int64_t offset = 0;
        for (const Object listed : within(record.list("blocks"))) {
            const PickledRecord block(m_pickle, listed, "a block");
            const std::int64_t bytes = block.number("size", mostBytes);
            if (bytes > segment.bytes - offset)
                throw InputError("the blocks of a segment are larger than the segment");
            readBlock(block, block.numberOr(segment.address + offset, "address", mostAddress), bytes,
                      snapshot);
            offset += bytes;
        }
    }

    void readBlock(const PickledRecord& record, std::int64_t address, std::int64_t bytes, Snapshot& snapshot)
    {
        const std::string_view state = record.text("state");
        if (state == "inactive")
            return;
        const bool isHeld = state == "active_allocated";
        if (!isHeld && state != "active_pending_free" && state != "active_awaiting_free")
            throw InputError(concat("a block has the unknown state '", state.substr(0, 40), "'"));
        const Objects history = record.list("history"); // The oldest layout has its frames there.
        const PickledRecord origin =
            history.empty() ? record : PickledRecord(m_pickle, history[0], "a history");
        const BackwardReplay::Maker maker = m_stacks.makerOf(origin);
        snapshot.blocks.push_back({.address = address,
                                   .bytes = bytes,
                                   .requested = record.numberOr(origin.numberOr(bytes, "real_size", bytes),
                                                                "requested_size", bytes),
                                   .freed = isHeld ? Snapshot::never : 0,
                                   .line = maker.line,
                                   .stack = maker.stack,
                                   .stream = snapshot.segments.back().stream});
    }

    void readTrace(std::int32_t device, Objects trace)
    {
        Snapshot& snapshot = m_devices[device];
        snapshot.events = static_cast<std::int32_t>(trace.size());
        BackwardReplay replay(snapshot, StackReader::beforeTrace);
        std::vector<std::int64_t> times(trace.size());
        for (std::int32_t position = snapshot.events; position > 0; --position) {
            const PickledRecord event(m_pickle, trace[position - 1], "an event");
            times[position - 1] = event.numberOr(0, "time_us", mostAddress);
            if (event.text("action") == "oom")
                readOom(event, device, position);
            else
                undo(event, position, replay);
        }
        replay.finish();
        // Threads can stamp their events a little out of turn.
        std::partial_sum(times.begin(), times.end(), times.begin(),
                         [](std::int64_t a, std::int64_t b) { return std::max(a, b); });
        if (!times.empty() && times.front() > 0)
            snapshot.microseconds = std::move(times);
    }

    /// PyTorch keeps adding actions that only take notes, so unknown ones are skipped.
    void undo(const PickledRecord& event, std::int32_t position, BackwardReplay& replay)
    {
        const std::string_view action = event.text("action");
        const auto address = [&] { return event.number("addr", mostAddress); };
        const auto size = [&] { return event.number("size", mostBytes); };
        replay.setStream(event.numberOr(0, "stream", mostAddress));
        if (action == "alloc")
            replay.undoAllocation(position, address(), m_stacks.makerOf(event));
        else if (action == "free_requested" || action == "free")
            replay.undoFreeRequest(position, address(), size());
        else if (action == "free_completed")
            replay.undoFreeCompletion(position, address(), size());
        else if (action == "segment_alloc" || action == "segment_map")
            replay.undoAcquisition(position, address(), size());
        else if (action == "segment_free" || action == "segment_unmap")
            replay.undoRelease(position, address(), size(), action == "segment_unmap");
    }

    void readOom(const PickledRecord& event, std::int32_t device, std::int32_t position)
    {
        std::vector<Snapshot::Oom>& ooms = m_devices[device].ooms;
        if (ooms.size() == mostOoms)
            return;
        m_tracebacks[{device, ooms.size()}] = m_stacks.linesOf(event);
        ooms.push_back({position, event.number("size", mostAddress),
                        event.numberOr(0, "device_free", mostAddress),
                        event.numberOr(0, "stream", mostAddress), m_stacks.makerOf(event).stack});
    }

    void readAnnotation(const PickledRecord& record)
    {
        // PyTorch stamps it with the thread's current device, which need not have the optimiser's tensors.
        const bool isForAll = record.text("name").starts_with(Snapshot::optimiserStep);
        const std::int64_t stamped = record.numberOr(0, "device", mostDevices - 1);
        for (auto& [device, snapshot] : m_devices) {
            if ((isForAll || device == stamped) && !snapshot.microseconds.empty())
                addAnnotation(record, device, snapshot);
        }
    }

    void addAnnotation(const PickledRecord& record, std::int32_t device, Snapshot& snapshot)
    {
        count(1);
        const std::vector<std::int64_t>& times = snapshot.microseconds;
        const auto position = static_cast<std::int32_t>(
            std::upper_bound(times.begin(), times.end(), record.number("time_us", mostAddress)) -
            times.begin());
        constexpr std::size_t longestName = 100;
        const std::string_view name = record.text("name").substr(0, longestName);
        std::vector<Snapshot::Annotation>& annotations = snapshot.annotations;
        std::vector<std::size_t>& open = m_openAnnotations[{device, name}];
        if (record.text("stage") == "START") {
            open.push_back(annotations.size());
            annotations.push_back({position, snapshot.events, std::string(name)});
        } else if (open.empty()) {
            annotations.push_back({0, position, std::string(name)});
        } else {
            annotations[open.back()].last = std::max(position, annotations[open.back()].first);
            open.pop_back();
        }
    }

    const Pickle& m_pickle;
    StackReader m_stacks;
    std::int64_t m_entries = 0;
    std::map<std::int32_t, Snapshot> m_devices;
    // Each key starts with a device.
    std::map<std::pair<std::int32_t, std::size_t>, std::vector<std::int32_t>> m_tracebacks;
    std::map<std::pair<std::int32_t, std::string_view>, std::vector<std::size_t>> m_openAnnotations;
};

} // namespace

std::vector<Snapshot> decodeSnapshot(std::string_view bytes)
{
    if (!bytes.starts_with('\x80'))
        throw InputError("this is no PyTorch memory snapshot, which is a pickle of protocol 2 to 5");
    const Pickle pickle(bytes, rules);
    return Reader(pickle).read();
}

} // namespace astarscope
