#include "core/records/memory_timeline.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <algorithm>
#include <limits>

namespace astarscope {
namespace {

constexpr std::size_t checkpointInterval = 1024;
constexpr std::uint32_t never = std::numeric_limits<std::uint32_t>::max();

void require(bool holds, std::string_view otherwise)
{
    if (!holds)
        throw InputError(concat("the memory change ", otherwise));
}

/// Far above any real segment, and low enough that sums of such sizes cannot overflow.
bool hasSaneSizes(const MemoryChange& change)
{
    constexpr std::int64_t largest = std::int64_t{1} << 42;
    const auto isSize = [](std::int64_t bytes) { return bytes >= 0 && bytes <= largest; };
    const auto isDifference = [](std::int64_t bytes) { return bytes >= -largest && bytes <= largest; };
    return isSize(change.bytes) && isSize(change.offset) && isSize(change.requested) &&
           isDifference(change.splitBlocks) && isDifference(change.splitBytes);
}

} // namespace

void MemoryTimeline::append(std::int32_t position, const MemoryChange& change)
{
    require(m_entries.empty() || position >= m_entries.back().position,
            "is stamped earlier than the one before it");
    if (change.action <= MemoryAction::ReleaseSegment) {
        require(hasSaneSizes(change), "has an impossible size");
        pairUp(change);
    }
    if (m_entries.size() % checkpointInterval == 0)
        m_checkpoints.push_back(m_latest);
    m_entries.push_back({position, never, change});
    m_latest.apply(change);
    updateSample(position);
}

void MemoryTimeline::pairUp(const MemoryChange& change)
{
    const auto index = static_cast<std::uint32_t>(m_entries.size());
    if (change.action == MemoryAction::AcquireSegment) {
        require(m_live.try_emplace(change.segment, LiveSegment{index}).second,
                "acquires a segment that is held already");
        return;
    }
    const auto segment = m_live.find(change.segment);
    require(segment != m_live.end(), "names a segment that is not held");
    Entry& acquisition = m_entries[segment->second.acquiredAt];
    auto& blocks = segment->second.blockAtOffset;

    if (change.action == MemoryAction::Allocate) {
        require(change.offset + change.bytes <= acquisition.change.bytes,
                "allocates past the end of its segment");
        require(blocks.try_emplace(change.offset, index).second, "allocates a block that is in use");
    } else if (change.action == MemoryAction::Free) {
        const auto block = blocks.find(change.offset);
        require(block != blocks.end(), "frees a block that is not in use");
        Entry& allocation = m_entries[block->second];
        require(allocation.change.bytes == change.bytes && allocation.change.owner == change.owner,
                "frees a block with another size or owner");
        allocation.undoneAt = index;
        blocks.erase(block);
    } else {
        require(blocks.empty() && acquisition.change.bytes == change.bytes,
                "releases a segment that is in use or has another size");
        acquisition.undoneAt = index;
        m_live.erase(segment);
    }
}

void MemoryTimeline::updateSample(std::int32_t position)
{
    if (m_samples.empty() || m_samples.back().position != position)
        m_samples.push_back({.position = position});
    MemorySample& sample = m_samples.back();
    sample.allocated = m_latest.allocatedBytes.all.current;
    sample.reserved = m_latest.reservedBytes.all.current;
    sample.peakAllocated = std::max(sample.peakAllocated, sample.allocated);
    sample.peakReserved = std::max(sample.peakReserved, sample.reserved);
    sample.byOwner = m_latest.byOwner;
}

std::size_t MemoryTimeline::countUpTo(std::int32_t position) const
{
    return std::partition_point(m_entries.begin(), m_entries.end(),
                                [&](const Entry& entry) { return entry.position <= position; }) -
           m_entries.begin();
}

MemorySample MemoryTimeline::sampleAt(std::int32_t position) const
{
    const auto after =
        std::partition_point(m_samples.begin(), m_samples.end(),
                             [&](const MemorySample& sample) { return sample.position <= position; });
    MemorySample sample = after == m_samples.begin() ? MemorySample{} : after[-1];
    if (sample.position != position) {
        sample.position = position;
        sample.peakAllocated = sample.allocated;
        sample.peakReserved = sample.reserved;
    }
    return sample;
}

MemoryStats MemoryTimeline::statsAt(std::int32_t position) const
{
    const std::size_t count = countUpTo(position);
    if (count == m_entries.size())
        return m_latest;
    MemoryStats stats = m_checkpoints[count / checkpointInterval];
    for (std::size_t index = count - count % checkpointInterval; index < count; ++index)
        stats.apply(m_entries[index].change);
    return stats;
}

std::vector<SegmentLayout> MemoryTimeline::layoutAt(std::int32_t position) const
{
    const std::size_t count = countUpTo(position);
    std::vector<SegmentLayout> segments;
    std::unordered_map<std::int32_t, std::size_t> placeOfSegment;
    std::for_each_n(m_entries.begin(), count, [&](const Entry& entry) {
        const MemoryChange& change = entry.change;
        if (entry.undoneAt < count)
            return;
        if (change.action == MemoryAction::AcquireSegment) {
            placeOfSegment[change.segment] = segments.size();
            segments.push_back({change.segment, change.pool, change.bytes});
        } else if (change.action == MemoryAction::Allocate) {
            segments[placeOfSegment.at(change.segment)].blocks.push_back(
                {change.offset, change.bytes, change.owner});
        }
    });
    for (SegmentLayout& segment : segments) {
        std::sort(segment.blocks.begin(), segment.blocks.end(),
                  [](const BlockLayout& a, const BlockLayout& b) { return a.offset < b.offset; });
    }
    return segments;
}

} // namespace astarscope
