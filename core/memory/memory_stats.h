#pragma once

#include "core/memory/memory_change.h"

#include <map>
#include <string>

namespace astarscope {

struct Stat {
    std::int64_t current = 0;
    std::int64_t peak = 0;
    std::int64_t allocated = 0; ///< The sum of all increases.
    std::int64_t freed = 0;     ///< The sum of all decreases.

    friend bool operator==(const Stat&, const Stat&) = default;
};

struct PooledStat {
    Stat all;
    Stat smallPool;
    Stat largePool;

    friend bool operator==(const PooledStat&, const PooledStat&) = default;
};

struct OwnerBytes {
    std::array<std::int64_t, enumCount<Owner>> bytes{};

    std::int64_t& operator[](Owner owner) { return bytes[static_cast<std::size_t>(owner)]; }
    std::int64_t operator[](Owner owner) const { return bytes[static_cast<std::size_t>(owner)]; }

    friend bool operator==(const OwnerBytes&, const OwnerBytes&) = default;
};

/// The statistics of torch.cuda.memory_stats(), with the same meanings, and the bytes of each owner.
struct MemoryStats {
    PooledStat allocation;
    PooledStat allocatedBytes;
    PooledStat requestedBytes;
    PooledStat segment;
    PooledStat reservedBytes;
    PooledStat inactiveSplit;
    PooledStat inactiveSplitBytes;
    std::int64_t allocRetries = 0;
    std::int64_t ooms = 0;
    std::int64_t deviceAllocs = 0;
    std::int64_t deviceFrees = 0;
    std::int64_t cacheFlushes = 0;
    OwnerBytes byOwner;

    // An allocator serves one stream, so no freed block stays active waiting for another.
    const PooledStat& active() const { return allocation; }
    const PooledStat& activeBytes() const { return allocatedBytes; }

    void apply(const MemoryChange& change);

    /// Keyed exactly as torch.cuda.memory_stats() is.
    std::map<std::string, std::int64_t> flat() const;

    friend bool operator==(const MemoryStats&, const MemoryStats&) = default;
};

} // namespace astarscope
