#include "core/profiler/sources/snapshot/snapshot_inference.h"

#include "core/memory/size_rules.h"

#include <algorithm>
#include <map>
#include <set>

namespace astarscope {
namespace {

/// A block or a segment, by its index, begins or ends.
struct Turn {
    enum class Kind : std::uint8_t { BlockEnds, SegmentEnds, SegmentBegins, BlockBegins };

    std::int32_t position = 0;
    Kind kind = Kind::BlockBegins;
    std::int32_t index = 0;

    auto operator<=>(const Turn&) const = default;
};

/// In order. Those at position 0 make the state in which the trace begins.
std::vector<Turn> turnsOf(const Snapshot& snapshot)
{
    std::vector<Turn> turns;
    turns.reserve(2 * (snapshot.segments.size() + snapshot.blocks.size()));
    const auto add = [&](Turn beginning, std::int32_t end, Turn::Kind ending) {
        turns.push_back(beginning);
        if (end != Snapshot::never && end > beginning.position)
            turns.push_back({end, ending, beginning.index});
    };
    for (std::int32_t index = 0; const Snapshot::Segment& segment : snapshot.segments)
        add({segment.acquired, Turn::Kind::SegmentBegins, index++}, segment.released,
            Turn::Kind::SegmentEnds);
    for (std::int32_t index = 0; const Snapshot::Block& block : snapshot.blocks)
        add({block.allocated, Turn::Kind::BlockBegins, index++}, block.released, Turn::Kind::BlockEnds);
    std::sort(turns.begin(), turns.end());
    return turns;
}

} // namespace

void restoreBlockSizes(Snapshot& snapshot)
{
    if (snapshot.isExpandable()) // Those split off any remainder.
        return;
    std::multiset<std::int64_t> walls; // Where large blocks in use begin, and where segments end.
    const auto setWall = [&](std::int64_t address, bool isThere) {
        if (isThere)
            walls.insert(address);
        else
            walls.extract(address);
    };
    std::vector<Snapshot::Block*> unmeasured;
    const auto measure = [&] {
        for (Snapshot::Block* block : unmeasured) {
            const auto wall = walls.lower_bound(block->address + block->bytes);
            if (wall != walls.end() && !isWorthSplitting(Pool::Large, *wall - block->address - block->bytes))
                block->bytes = *wall - block->address;
        }
        unmeasured.clear();
    };
    for (const auto& [position, kind, index] : turnsOf(snapshot)) {
        if (position > 0)
            measure();
        if (kind == Turn::Kind::SegmentBegins || kind == Turn::Kind::SegmentEnds) {
            setWall(snapshot.segments[index].address + snapshot.segments[index].bytes,
                    kind == Turn::Kind::SegmentBegins);
        } else if (Snapshot::Block& block = snapshot.blocks[index]; poolFor(block.bytes) == Pool::Large) {
            setWall(block.address, kind == Turn::Kind::BlockBegins);
            if (kind == Turn::Kind::BlockBegins && block.released != Snapshot::never)
                unmeasured.push_back(&block);
        }
    }
}

void judgeOoms(Snapshot& snapshot)
{
    const std::vector<std::int32_t> batchEnds = snapshot.batchEnds();
    for (Snapshot::Oom& oom : snapshot.ooms) {
        std::int64_t heldThen = 0;
        std::int64_t allocatedSince = 0;
        const Snapshot::Block* next = nullptr;
        for (const Snapshot::Block& block : snapshot.blocks) {
            heldThen += block.isHeldAt(oom.position) ? block.bytes : 0;
            if (block.allocated > oom.position) {
                allocatedSince += block.bytes;
                next = !next || block.allocated < next->allocated ? &block : next;
            }
        }
        // A handler that only reports the error may still make a few tensors.
        oom.wasSurvived =
            next && ((!batchEnds.empty() && batchEnds.back() >= next->allocated) ||
                     (oom.stack != 0 && next->stack == oom.stack) || allocatedSince > heldThen / 2);
    }
}

AllocationTrace allocationsOf(const Snapshot& snapshot)
{
    AllocationTrace trace;
    std::map<std::int64_t, std::int32_t> streams;
    const auto numberOf = [&](std::int64_t stream) {
        return streams.try_emplace(stream, streams.size()).first->second;
    };

    std::int32_t blocks = 0;
    std::map<std::int64_t, std::int32_t> blockAt;
    for (const auto& [segment, inUse] : snapshot.layoutAt(0)) {
        const Pool pool = segment.bytes == segmentSizeFor(1) ? Pool::Small : Pool::Large;
        trace.atStart.push_back({segment.address, segment.bytes, pool, numberOf(segment.stream)});
        for (const Snapshot::Block& block : inUse) {
            trace.atStart.back().inUse.push_back({block.address - segment.address, block.bytes});
            blockAt[block.address] = blocks++;
        }
    }

    const Snapshot::Oom* const oom = snapshot.fatalOom();
    for (const auto& [position, kind, index] : turnsOf(snapshot)) {
        if (position == 0 || (oom && position > oom->position))
            continue;
        if (kind == Turn::Kind::SegmentBegins) {
            trace.newAddresses.push_back(snapshot.segments[index].address);
        } else if (kind == Turn::Kind::SegmentEnds) {
            trace.events.emplace_back();
        } else if (const Snapshot::Block& block = snapshot.blocks[index]; kind == Turn::Kind::BlockBegins) {
            trace.events.push_back({blockAt[block.address] = blocks++, numberOf(block.stream),
                                    std::max<std::int64_t>(block.requested, 1)});
        } else if (const auto entry = blockAt.extract(block.address)) {
            trace.events.push_back({.block = entry.mapped(), .bytes = -1});
        }
    }
    if (constexpr std::int64_t largest = std::int64_t{1} << 48; oom && oom->requested > 0)
        trace.events.push_back({blocks, numberOf(oom->stream), std::min(oom->requested, largest)});
    return trace;
}

} // namespace astarscope
