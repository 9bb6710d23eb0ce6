#pragma once

#include "core/memory/caching_allocator.h"

namespace astarscope {

/// What a program asked of an allocator, in order.
struct AllocationTrace {
    struct Event {
        std::int32_t block = 0;  ///< Blocks are numbered from 0, and a freed one's number is not used again.
        std::int32_t stream = 0; ///< So are streams.
        std::int64_t bytes = 0;  ///< Requested; negative if they are freed, and 0 where the cache is emptied.
    };

    struct Segment {
        std::int64_t address = 0;
        std::int64_t bytes = 0;
        Pool pool = Pool::Small;
        std::int32_t stream = 0;
        std::vector<CachingAllocator::Extent> inUse; ///< Their blocks have the first numbers, in this order.
    };

    std::vector<Segment> atStart;
    std::vector<Event> events;
    std::vector<std::int64_t> newAddresses; ///< Of the segments that were acquired since, if they are known.
    CachingAllocator::TieBreak tieBreak = CachingAllocator::TieBreak::SegmentAge;
};

} // namespace astarscope
