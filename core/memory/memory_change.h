#pragma once

#include "core/memory/allocator.h"

namespace astarscope {

/// Where in a job something happened. A lone search is batch 0 of epoch 0.
struct Stamp {
    std::int32_t epoch = 0;
    std::int32_t batch = 0;
    Phase phase = Phase::Setup;
    std::int32_t step = 0;

    friend bool operator==(const Stamp&, const Stamp&) = default;
};

enum class Pool : std::uint8_t { Small, Large };

constexpr Names<2> enumNames(Pool)
{
    return {"small", "large"};
}

enum class MemoryAction : std::uint8_t {
    Allocate,
    Free,
    AcquireSegment,
    ReleaseSegment,
    EmptyCache, ///< `bytes` went back to the device.
    Retry,      ///< A segment of `bytes` was refused and is asked for again.
    Refuse,     ///< It was refused again: out of memory.
    ResetPeak,
    ResetAccumulated,
};

constexpr Names<9> enumNames(MemoryAction)
{
    return {"alloc", "free",   "segment_alloc", "segment_free",     "empty_cache",
            "retry", "refuse", "reset_peak",    "reset_accumulated"};
}

/// One thing that an allocator did. Its statistics and its layout follow from these alone.
struct MemoryChange {
    Stamp stamp;
    MemoryAction action = MemoryAction::Allocate;
    Owner owner = Owner::Maps;
    Pool pool = Pool::Small;
    std::int32_t segment = 0; ///< Segments are numbered in the order of their acquisition.
    std::int64_t offset = 0;
    std::int64_t bytes = 0;
    std::int64_t requested = 0;
    /// The net change in the free blocks of partly used segments.
    std::int64_t splitBlocks = 0;
    std::int64_t splitBytes = 0;

    friend bool operator==(const MemoryChange&, const MemoryChange&) = default;
};

} // namespace astarscope
