#include "core/jobs/memory_growth.h"

#include "core/memory/caching_allocator.h"

#include <limits>

namespace astarscope {
namespace {

/// Grants every request, with an address that nobody will use.
class PhantomMemory final : public MemorySource {
public:
    void* acquire(std::size_t /*bytes*/) override { return this; }
    void release(void* /*memory*/, std::size_t /*bytes*/) noexcept override {}
};

} // namespace

MemoryGrowth::MemoryGrowth(std::span<const std::int64_t> fixed, std::int64_t blockBytes)
{
    PhantomMemory memory;
    CachingAllocator allocator(memory, std::numeric_limits<std::int64_t>::max());
    const auto reserved = [&] { return allocator.stats().reservedBytes.all.current; };
    for (const std::int64_t bytes : fixed) {
        if (bytes > 0)
            allocator.allocate(bytes, Owner::Maps);
    }
    m_fixedBytes = allocator.stats().allocatedBytes.all.current;
    m_reservedAtStart = reserved();
    if (blockBytes == 0)
        return;

    const auto blocksUntilNextSegment = [&] {
        std::int64_t blocks = 0;
        for (const std::int64_t before = reserved(); reserved() == before; ++blocks)
            allocator.allocate(blockBytes, Owner::SavedSteps);
        return blocks;
    };
    m_blocksAtStart = blocksUntilNextSegment() - 1;
    m_segmentBytes = reserved() - m_reservedAtStart;
    m_blocksPerSegment = blocksUntilNextSegment();
}

std::int64_t MemoryGrowth::reservedAfter(std::int64_t blocks) const
{
    const std::int64_t later = std::max<std::int64_t>(blocks - m_blocksAtStart, 0);
    return m_reservedAtStart + (later + m_blocksPerSegment - 1) / m_blocksPerSegment * m_segmentBytes;
}

std::int64_t MemoryGrowth::firstBlockPast(std::int64_t budget) const
{
    if (m_reservedAtStart > budget)
        return 0;
    if (m_segmentBytes == 0)
        return std::numeric_limits<std::int64_t>::max();
    return m_blocksAtStart + (budget - m_reservedAtStart) / m_segmentBytes * m_blocksPerSegment + 1;
}

} // namespace astarscope
