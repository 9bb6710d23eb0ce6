#pragma once

#include "core/search/shared/batch.h"

namespace astarscope {

/// One map's open cells as a min-heap, with each cell's position in it so that an update moves the cell's
/// entry instead of adding another. Each device has its own way to pop.
template <int Children>
class OpenHeap {
public:
    ASTARSCOPE_SHARED OpenHeap(const Batch& batch, const Frontier& frontier, int map, std::int32_t size)
        : m_entries(frontier.heaps + static_cast<std::size_t>(map) * frontier.heapCapacity),
          m_positions(batch.cellsOf(frontier.heapPositions, map)),
          m_size(size)
    {
    }

    /// Adds a cell that `isNew`, or else lowers its key.
    ASTARSCOPE_SHARED void offer(const OpenEntry& entry, bool isNew)
    {
        siftUp(isNew ? m_size : m_positions[entry.index()], entry);
        m_size += isNew ? 1 : 0;
    }

protected:
    ASTARSCOPE_SHARED void put(std::uint32_t position, const OpenEntry& entry) const
    {
        m_entries[position] = entry;
        m_positions[entry.index()] = position;
    }

    ASTARSCOPE_SHARED void siftUp(std::uint32_t hole, const OpenEntry& entry) const
    {
        for (; hole > 0 && entry < m_entries[(hole - 1) / Children]; hole = (hole - 1) / Children)
            put(hole, m_entries[(hole - 1) / Children]);
        put(hole, entry);
    }

    OpenEntry* m_entries;
    std::uint32_t* m_positions;
    std::uint32_t m_size;
};

} // namespace astarscope
