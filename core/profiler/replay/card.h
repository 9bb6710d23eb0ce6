#pragma once

#include "core/profiler/replay/allocation_trace.h"

#include <map>
#include <unordered_map>

namespace astarscope {

/// A GPU's memory under PyTorch's caching allocator. It only counts, so it may be larger than this machine.
class Card : private MemorySource {
public:
    static constexpr std::int64_t unlimited = std::int64_t{1} << 60;

    explicit Card(std::int64_t capacity) : m_capacity(capacity) {}

    /// Takes on the state in which a trace begins, unless that does not fit.
    bool begin(const AllocationTrace& trace);

    bool allocate(std::int32_t block, std::int64_t bytes,
                  std::int32_t stream = 0); ///< False if it does not fit.
    void free(std::int32_t block);
    void emptyCache();

    std::int64_t allocated() const;
    std::int64_t reserved() const { return m_reserved; }
    std::int64_t peakReserved() const { return m_peakReserved; }

private:
    void* acquire(std::size_t bytes) override;
    void release(void* memory, std::size_t bytes) noexcept override;
    CachingAllocator& allocatorOf(std::int32_t stream);

    std::int64_t m_capacity;
    std::int64_t m_reserved = 0;
    std::int64_t m_peakReserved = 0;
    CachingAllocator::TieBreak m_tieBreak = CachingAllocator::TieBreak::SegmentAge;
    std::vector<std::int64_t> m_addresses; ///< For the segments to come, the next one last.
    std::int64_t m_freshAddress = std::int64_t{1} << 48;
    std::unordered_map<std::int32_t, std::pair<CachingAllocator*, Allocation>> m_blocks;
    std::map<std::int32_t, CachingAllocator> m_allocators; ///< Streams share no blocks.
};

} // namespace astarscope
