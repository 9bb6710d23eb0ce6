#pragma once

#include "core/device/device.h"
#include "core/memory/memory_stats.h"

#include <memory>
#include <vector>

namespace astarscope {

/// Follows the rules of PyTorch's CUDA caching allocator, on any device, under a budget for reserved bytes.
/// Make one for each job. Every function may be called from any thread.
class CachingAllocator : public Allocator {
public:
    /// Which of two free blocks of one size is taken. PyTorch went by address until 2026. By age, a job's
    /// layout does not depend on the addresses that it is given.
    enum class TieBreak : std::uint8_t { SegmentAge, Address };

    struct Extent {
        std::int64_t offset = 0;
        std::int64_t bytes = 0;
    };

    /// `source` must outlive the allocator, and the allocator its buffers.
    CachingAllocator(MemorySource& source, std::int64_t budget, TieBreak tieBreak = TieBreak::SegmentAge);
    ~CachingAllocator() override;

    Allocation allocate(std::size_t bytes, Owner owner) override;
    void deallocate(Allocation allocation) noexcept override;
    void markStep(Phase phase, std::int32_t step) noexcept override;
    void markBatch(std::int32_t epoch, std::int32_t batch) noexcept;

    std::int64_t budget() const;
    MemoryStats stats() const;
    Stamp stamp() const;

    /// Acquires a segment in which some blocks, listed by offset, are in use, so that a recording can be
    /// replayed from its middle. Gives their allocations. Throws OutOfMemory.
    std::vector<Allocation> adoptSegment(Pool pool, std::int64_t bytes, const std::vector<Extent>& inUse);

    /// Gives every wholly free segment back to the device.
    void emptyCache();
    void resetPeakStats();
    void resetAccumulatedStats();

    /// From now on, keeps every change until takeChanges() collects it. A journal stands alone: it drops any
    /// earlier one, and opens with the changes that would bring a new allocator to this one's layout.
    void startJournal();
    std::vector<MemoryChange> takeChanges();

private:
    class State;
    std::unique_ptr<State> m_state;
};

} // namespace astarscope
