#pragma once

#include "core/device/cuda/collectives.cuh"
#include "core/search/shared/open_heap.h"

namespace astarscope::cuda {

/// A min-heap in which every entry has 32 children, so that a warp reads them in one go and even half of
/// a 2000x4000 map is only five levels deep. The whole warp calls every function, and each ends with its
/// writes visible to all lanes.
class WarpHeap : private OpenHeap<warpLanes> {
public:
    using OpenHeap::OpenHeap;

    /// Adds or updates the entry that `lane` holds.
    __device__ void offerFrom(int lane, const OpenEntry& entry, bool isNew)
    {
        if (laneIndex() == lane)
            offer(entry, isNew);
        else if (isNew)
            ++m_size;
        __syncwarp();
    }

    __device__ OpenEntry pop()
    {
        const OpenEntry lowest = m_entries[0];
        const OpenEntry last = m_entries[--m_size];
        std::uint32_t hole = 0;
        for (std::uint32_t first = 1; first < m_size; first = hole * warpLanes + 1) {
            const OpenEntry child =
                first + laneIndex() < m_size ? m_entries[first + laneIndex()] : OpenEntry{};
            const unsigned belowLast = __ballot_sync(wholeWarp, child < last);
            if (belowLast == 0)
                break;
            const int winner = laneOfLowest(child, belowLast);
            __syncwarp(); // Every lane has read the hole's entry.
            if (laneIndex() == winner)
                put(hole, child);
            hole = first + winner;
        }
        __syncwarp();
        if (laneIndex() == 0)
            put(hole, last);
        __syncwarp();
        return lowest;
    }

private:
    /// Which of the `candidates` holds the lowest entry. Compares word by word, and stops as soon as one
    /// is left: mostly after the first word.
    static __device__ int laneOfLowest(const OpenEntry& entry, unsigned candidates)
    {
        const auto key = static_cast<std::uint64_t>(entry.key);
        candidates = keepLowest(candidates, static_cast<unsigned>(key >> 32));
        candidates = keepLowest(candidates, static_cast<unsigned>(key));
        candidates = keepLowest(candidates, entry.index()); // No two entries have the same.
        return __ffs(static_cast<int>(candidates)) - 1;
    }

    static __device__ unsigned keepLowest(unsigned candidates, unsigned word)
    {
        if (__popc(candidates) == 1)
            return candidates;
        const unsigned least = leastOfWarp((candidates >> laneIndex() & 1) != 0 ? word : ~0U);
        return candidates & __ballot_sync(wholeWarp, word == least);
    }
};

} // namespace astarscope::cuda
