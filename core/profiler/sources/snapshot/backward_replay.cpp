#include "core/profiler/sources/snapshot/backward_replay.h"

#include "core/memory/size_rules.h"

#include <algorithm>

namespace astarscope {
namespace {

/// In `freed`, while a block is known to have been let go, but not when.
constexpr std::int32_t awaitsRequest = 0;

} // namespace

BackwardReplay::BackwardReplay(Snapshot& snapshot, Maker unknownMaker)
    : m_snapshot(snapshot), m_unknownMaker(unknownMaker)
{
    for (std::size_t index = 0; index < snapshot.blocks.size(); ++index)
        m_blockAt[snapshot.blocks[index].address] = index;
    for (std::size_t index = 0; index < snapshot.segments.size(); ++index)
        m_segmentAt[snapshot.segments[index].address] = index;
}

void BackwardReplay::undoAllocation(std::int32_t position, std::int64_t address, Maker maker)
{
    const auto found = m_blockAt.find(address);
    if (found == m_blockAt.end()) {
        ++m_snapshot.unmatchedEvents;
        return;
    }
    Snapshot::Block& block = m_snapshot.blocks[found->second];
    m_blockAt.erase(found);
    block.allocated = position;
    if (block.freed == awaitsRequest) // PyTorch can be told to leave requests out of a trace.
        block.freed = std::min(block.released, m_snapshot.events);
    // A block at the end may have the frames that its event lacks.
    if (maker.stack != 0 || (block.stack == 0 && (maker.line != 0 || block.line == m_unknownMaker.line))) {
        block.line = maker.line;
        block.stack = maker.stack;
    }
}

void BackwardReplay::undoFreeRequest(std::int32_t position, std::int64_t address, std::int64_t requested)
{
    m_hasRequests = true;
    const auto found = m_blockAt.find(address);
    if (found != m_blockAt.end() && m_snapshot.blocks[found->second].freed == awaitsRequest)
        m_snapshot.blocks[found->second].freed = position;
    else
        revive(position, address, requested).freed = position;
}

void BackwardReplay::undoFreeCompletion(std::int32_t position, std::int64_t address, std::int64_t requested)
{
    revive(position, address, requested).freed = awaitsRequest;
}

Snapshot::Block& BackwardReplay::revive(std::int32_t position, std::int64_t address, std::int64_t requested)
{
    const auto [entry, isFree] = m_blockAt.try_emplace(address);
    if (!isFree) { // The allocation that followed is missing.
        ++m_snapshot.unmatchedEvents;
        m_snapshot.blocks[entry->second].allocated = position;
    }
    entry->second = m_snapshot.blocks.size();
    return m_snapshot.blocks.emplace_back(Snapshot::Block{.address = address,
                                                          .bytes = blockSizeFor(requested),
                                                          .requested = requested,
                                                          .released = position,
                                                          .line = m_unknownMaker.line,
                                                          .stream = m_stream});
}

void BackwardReplay::undoAcquisition(std::int32_t position, std::int64_t address, std::int64_t bytes)
{
    const std::int64_t end = address + bytes;
    std::int64_t found = 0;
    // An expandable segment is mapped in parts, and what lies beside this one was there before.
    for (auto after = m_segmentAt.lower_bound(end); after != m_segmentAt.begin();
         after = m_segmentAt.lower_bound(end)) {
        const auto entry = std::prev(after);
        const Snapshot::Segment whole = m_snapshot.segments[entry->second];
        const std::int64_t wholeEnd = whole.address + whole.bytes;
        if (wholeEnd <= address)
            break;
        found += std::min(wholeEnd, end) - std::max(whole.address, address);
        m_snapshot.segments[entry->second].acquired = position;
        m_segmentAt.erase(entry);
        addSegment({whole.address, address - whole.address, 0, position, whole.isExpandable, whole.stream});
        addSegment({end, wholeEnd - end, 0, position, whole.isExpandable, whole.stream});
    }
    m_snapshot.unmatchedEvents += found == bytes ? 0 : 1;
}

void BackwardReplay::undoRelease(std::int32_t position, std::int64_t address, std::int64_t bytes,
                                 bool isExpandable)
{
    if (m_segmentAt.contains(address))
        ++m_snapshot.unmatchedEvents;
    else
        addSegment({address, bytes, 0, position, isExpandable, m_stream});
}

void BackwardReplay::addSegment(const Snapshot::Segment& segment)
{
    if (segment.bytes > 0 && m_segmentAt.try_emplace(segment.address, m_snapshot.segments.size()).second)
        m_snapshot.segments.push_back(segment);
}

void BackwardReplay::finish()
{
    for (const auto& [address, index] : m_blockAt) {
        Snapshot::Block& block = m_snapshot.blocks[index];
        if (!m_hasRequests && block.freed == awaitsRequest && block.released != Snapshot::never)
            block.freed = block.released;
    }
    const auto isBefore = [](const auto& a, const auto& b) { return a.address < b.address; };
    std::sort(m_snapshot.segments.begin(), m_snapshot.segments.end(), isBefore);
    std::sort(m_snapshot.blocks.begin(), m_snapshot.blocks.end(), isBefore);
}

} // namespace astarscope
