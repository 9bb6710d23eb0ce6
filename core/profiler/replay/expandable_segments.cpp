#include "core/memory/block_pool.h"
#include "core/memory/size_rules.h"
#include "core/profiler/replay/replay.h"

namespace astarscope {
namespace {

/// A pool with one endless segment. Only the pages that hold part of a block need memory behind them.
class ExpandablePool {
public:
    explicit ExpandablePool(Pool pool) : m_page(pool == Pool::Small ? 2 * mebibyte : 20 * mebibyte)
    {
        m_blocks.addSegment(nullptr, 4 * Card::unlimited, 0, 0);
    }

    BlockPool::Block* take(std::int64_t bytes) { return m_blocks.take(m_blocks.bestFit(bytes), bytes); }
    void giveBack(BlockPool::Block* block) { m_blocks.giveBack(block); }

    /// Counts a block in or out. Gives the bytes that this maps, or sets free.
    std::int64_t use(const BlockPool::Block& block, int change)
    {
        const std::int64_t first = block.offset / m_page;
        const std::int64_t last = (block.offset + block.bytes - 1) / m_page;
        std::int64_t pages = std::max<std::int64_t>(last - first - 1, 0);
        for (const std::int64_t shared : {first, last}) {
            std::int32_t& users = m_usersOf[shared];
            pages += users == 0 || users + change == 0 ? 1 : 0;
            users += change;
        }
        return pages * m_page;
    }

private:
    std::int64_t m_page;
    BlockPool m_blocks{Pool::Small}; // Its rule splits off any remainder, as expandable segments do.
    std::unordered_map<std::int64_t, std::int32_t>
        m_usersOf; ///< Of the pages in which a block begins or ends.
};

} // namespace

std::int64_t peakMappedBy(const AllocationTrace& trace)
{
    std::map<std::pair<std::int32_t, Pool>, ExpandablePool> pools;
    std::unordered_map<std::int32_t, std::pair<ExpandablePool*, BlockPool::Block*>> blocks;
    std::int64_t mapped = 0;
    std::int64_t peak = 0;
    const auto allocate = [&](std::int32_t number, std::int32_t stream, std::int64_t requested) {
        const std::int64_t bytes = blockSizeFor(std::max<std::int64_t>(requested, 1));
        ExpandablePool& pool = pools.try_emplace({stream, poolFor(bytes)}, poolFor(bytes)).first->second;
        BlockPool::Block* const block = pool.take(bytes);
        blocks[number] = {&pool, block};
        peak = std::max(peak, mapped += pool.use(*block, +1));
    };

    std::int32_t atStart = 0;
    for (const AllocationTrace::Segment& segment : trace.atStart) {
        for (const CachingAllocator::Extent& extent : segment.inUse)
            allocate(atStart++, segment.stream, extent.bytes);
    }
    for (const auto& [number, stream, bytes] : trace.events) {
        if (bytes > 0) {
            allocate(number, stream, bytes);
        } else if (bytes < 0 && blocks.contains(number)) {
            const auto [pool, block] = blocks.extract(number).mapped();
            mapped -= pool->use(*block, -1);
            pool->giveBack(block);
        }
    }
    return peak;
}

} // namespace astarscope
