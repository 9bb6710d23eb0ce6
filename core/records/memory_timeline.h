#pragma once

#include "core/memory/memory_stats.h"

#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

namespace astarscope {

/// Memory at the end of a step that changed it, and its highest within that step.
struct MemorySample {
    std::int32_t position = 0;
    std::int64_t allocated = 0;
    std::int64_t reserved = 0;
    std::int64_t peakAllocated = 0;
    std::int64_t peakReserved = 0;
    OwnerBytes byOwner;
};

struct BlockLayout {
    std::int64_t offset = 0;
    std::int64_t bytes = 0;
    Owner owner = Owner::Maps;
};

struct SegmentLayout {
    std::int32_t number = 0;
    Pool pool = Pool::Small;
    std::int64_t bytes = 0;
    std::vector<BlockLayout> blocks; ///< Those in use, by offset.
};

/// An allocator's past, rebuilt from its changes. Each change has a position along the run.
class MemoryTimeline {
public:
    /// Throws InputError for a change that no allocator could have made next.
    void append(std::int32_t position, const MemoryChange& change);

    /// By position.
    std::span<const MemorySample> samples() const { return m_samples; }

    // Each gives the state once every change up to and including `position` is made.
    MemorySample sampleAt(std::int32_t position) const;
    MemoryStats statsAt(std::int32_t position) const;
    std::vector<SegmentLayout> layoutAt(std::int32_t position) const;

private:
    struct Entry {
        std::int32_t position;
        std::uint32_t undoneAt; ///< The index of the change that frees what this one took.
        MemoryChange change;
    };

    /// The indices of the changes that took a segment and each of its blocks in use.
    struct LiveSegment {
        std::uint32_t acquiredAt;
        std::map<std::int64_t, std::uint32_t> blockAtOffset;
    };

    void pairUp(const MemoryChange& change);
    void updateSample(std::int32_t position);
    std::size_t countUpTo(std::int32_t position) const;

    std::deque<Entry> m_entries;
    std::vector<MemorySample> m_samples;
    std::vector<MemoryStats> m_checkpoints; ///< Before every checkpointInterval-th entry.
    MemoryStats m_latest;
    std::unordered_map<std::int32_t, LiveSegment> m_live;
};

} // namespace astarscope
