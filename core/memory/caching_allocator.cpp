#include "core/memory/caching_allocator.h"

#include "core/memory/block_pool.h"
#include "core/memory/out_of_memory.h"
#include "core/memory/size_rules.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

namespace astarscope {
namespace {

using Block = BlockPool::Block;
using Segment = BlockPool::Segment;

/// Larger requests are refused as this size, so that no sum of sizes overflows.
constexpr std::size_t largestRequest = std::size_t{1} << 60;

/// Only the rare reader ever waits for it, and it costs half of what a mutex does when nobody does.
class SpinLock {
public:
    void lock()
    {
        while (m_isHeld.exchange(true, std::memory_order_acquire))
            std::this_thread::yield();
    }

    void unlock() { m_isHeld.store(false, std::memory_order_release); }

private:
    std::atomic<bool> m_isHeld = false;
};

/// Adds a segment's share of the inactive-split statistics to a change, or takes it away.
void tallySplit(MemoryChange& change, const Segment& segment, int sign)
{
    if (!segment.isUnused()) {
        change.splitBlocks += sign * segment.freeBlocks;
        change.splitBytes += sign * segment.freeBytes;
    }
}

void describeBlock(MemoryChange& change, const Block& block)
{
    change.owner = block.owner;
    change.pool = block.segment->pool;
    change.segment = block.segment->number;
    change.offset = block.offset;
    change.bytes = block.bytes;
    change.requested = block.requested;
}

} // namespace

/// Everything behind the lock.
class CachingAllocator::State {
public:
    State(MemorySource& source, std::int64_t budget, TieBreak tieBreak)
        : m_source(source), m_budget(budget), m_tieBreak(tieBreak)
    {
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State()
    {
        for (const BlockPool& pool : m_pools) {
            for (const Segment& segment : pool.segments())
                m_source.release(segment.memory, segment.bytes);
        }
    }

    Block* allocate(std::int64_t requested, Owner owner)
    {
        const std::int64_t bytes = blockSizeFor(requested);
        Block* const block = blocksOf(poolFor(bytes)).bestFit(bytes);
        return take(block ? block : growOrThrow(requested, owner), requested, owner);
    }

    std::vector<Allocation> adoptSegment(Pool pool, std::int64_t bytes, const std::vector<Extent>& inUse)
    {
        Block* const rest = tryGrow(pool, bytes);
        if (!rest)
            throw OutOfMemory("there is no room for a segment that is in use");
        const auto takeUpTo = [&](std::int64_t end) {
            return rest->isFree && end > rest->offset
                       ? take(rest, std::min(end - rest->offset, rest->bytes), Owner::Workspace)
                       : nullptr;
        };
        std::vector<Allocation> allocations;
        std::vector<Block*> gaps;
        for (const Extent& extent : inUse) {
            if (Block* const gap = takeUpTo(extent.offset))
                gaps.push_back(gap);
            Block* const block = takeUpTo(extent.offset + extent.bytes);
            allocations.push_back({block ? block->memory() : nullptr, block});
        }
        for (Block* const gap : gaps)
            deallocate(gap);
        return allocations;
    }

    void deallocate(Block* block)
    {
        const Segment& segment = *block->segment;
        MemoryChange change = newChange(MemoryAction::Free);
        describeBlock(change, *block);
        tallySplit(change, segment, -1);
        blocksOf(segment.pool).giveBack(block);
        tallySplit(change, segment, +1);
        record(change);
    }

    void emptyCache()
    {
        std::int64_t released = 0;
        for (BlockPool& pool : m_pools) {
            for (const Segment& segment : pool.removeUnusedSegments()) {
                m_source.release(segment.memory, segment.bytes);
                record(
                    segmentChange(MemoryAction::ReleaseSegment, segment.pool, segment.number, segment.bytes));
                released += segment.bytes;
            }
        }
        recordEvent(MemoryAction::EmptyCache, released);
    }

    void recordEvent(MemoryAction action, std::int64_t bytes = 0)
    {
        MemoryChange change = newChange(action);
        change.bytes = bytes;
        record(change);
    }

    void startJournal()
    {
        keepsJournal = true;
        journal.clear();
        for (const BlockPool& pool : m_pools) {
            for (const Segment& segment : pool.segments())
                journal.push_back(
                    segmentChange(MemoryAction::AcquireSegment, segment.pool, segment.number, segment.bytes));
            for (const Block* block : pool.blocksInUse()) {
                MemoryChange change = newChange(MemoryAction::Allocate);
                describeBlock(change, *block);
                // Free neighbours merge, so this holds for exactly one block of each segment.
                if (!block->previous || (block->previous->isFree && !block->previous->previous))
                    tallySplit(change, *block->segment, +1);
                journal.push_back(change);
            }
        }
    }

    std::int64_t budget() const { return m_budget; }

    SpinLock mutex;
    Stamp stamp;
    MemoryStats stats;
    bool keepsJournal = false;
    std::vector<MemoryChange> journal;

private:
    BlockPool& blocksOf(Pool pool) { return m_pools[static_cast<std::size_t>(pool)]; }

    MemoryChange newChange(MemoryAction action) const { return {.stamp = stamp, .action = action}; }

    void record(const MemoryChange& change)
    {
        stats.apply(change);
        if (keepsJournal)
            journal.push_back(change);
    }

    MemoryChange segmentChange(MemoryAction action, Pool pool, std::int32_t number, std::int64_t bytes) const
    {
        return {.stamp = stamp, .action = action, .pool = pool, .segment = number, .bytes = bytes};
    }

    bool budgetAllows(std::int64_t segmentBytes) const
    {
        return stats.reservedBytes.all.current + segmentBytes <= m_budget;
    }

    Block* take(Block* freeBlock, std::int64_t requested, Owner owner)
    {
        const Segment& segment = *freeBlock->segment;
        MemoryChange change = newChange(MemoryAction::Allocate);
        tallySplit(change, segment, -1);
        Block* const block = blocksOf(segment.pool).take(freeBlock, blockSizeFor(requested));
        tallySplit(change, segment, +1);
        block->owner = owner;
        block->requested = requested;
        describeBlock(change, *block);
        record(change);
        return block;
    }

    /// Gives the new segment's one free block, or null.
    Block* tryGrow(Pool pool, std::int64_t segmentBytes)
    {
        void* const memory = budgetAllows(segmentBytes) ? m_source.acquire(segmentBytes) : nullptr;
        if (!memory)
            return nullptr;
        const std::int64_t rank =
            m_tieBreak == TieBreak::Address ? reinterpret_cast<std::intptr_t>(memory) : m_nextSegment;
        Block* const block =
            blocksOf(pool).addSegment(static_cast<char*>(memory), segmentBytes, m_nextSegment, rank);
        record(segmentChange(MemoryAction::AcquireSegment, pool, m_nextSegment++, segmentBytes));
        return block;
    }

    Block* growOrThrow(std::int64_t requested, Owner owner)
    {
        const std::int64_t bytes = blockSizeFor(requested);
        const std::int64_t segmentBytes = segmentSizeFor(bytes);
        if (Block* const block = tryGrow(poolFor(bytes), segmentBytes))
            return block;
        emptyCache();
        recordEvent(MemoryAction::Retry, segmentBytes);
        if (Block* const block = tryGrow(poolFor(bytes), segmentBytes))
            return block;
        recordEvent(MemoryAction::Refuse, segmentBytes);
        throw OutOfMemory(OomReport{
            .stamp = stamp,
            .cause = causeOfRefusal(bytes, segmentBytes),
            .owner = owner,
            .requested = requested,
            .segment = segmentBytes,
            .allocated = stats.allocatedBytes.all.current,
            .reserved = stats.reservedBytes.all.current,
            .budget = m_budget,
            .largestFreeBlock = std::max(m_pools[0].largestFreeBlock(), m_pools[1].largestFreeBlock()),
            .byOwner = stats.byOwner,
        });
    }

    OomCause causeOfRefusal(std::int64_t bytes, std::int64_t segmentBytes) const
    {
        // Segments that only ever filled up have unused tails too, but no order of requests would save those.
        std::int64_t stranded = 0;
        for (const BlockPool& pool : m_pools) {
            for (const Segment& segment : pool.segments())
                stranded += segment.hasSeenFree ? segment.freeBytes : 0;
        }
        if (stranded >= std::max(bytes, stats.reservedBytes.all.current / 10))
            return OomCause::Fragmentation;
        return budgetAllows(segmentBytes) ? OomCause::Device : OomCause::Budget;
    }

    MemorySource& m_source;
    std::int64_t m_budget;
    TieBreak m_tieBreak;
    std::array<BlockPool, 2> m_pools{BlockPool(Pool::Small), BlockPool(Pool::Large)};
    std::int32_t m_nextSegment = 0;
};

CachingAllocator::CachingAllocator(MemorySource& source, std::int64_t budget, TieBreak tieBreak)
    : m_state(std::make_unique<State>(source, budget, tieBreak))
{
}

CachingAllocator::~CachingAllocator() = default;

Allocation CachingAllocator::allocate(std::size_t bytes, Owner owner)
{
    if (bytes == 0)
        return {};
    const std::scoped_lock lock(m_state->mutex);
    Block* const block = m_state->allocate(static_cast<std::int64_t>(std::min(bytes, largestRequest)), owner);
    return {block->memory(), block};
}

void CachingAllocator::deallocate(Allocation allocation) noexcept
{
    if (!allocation.handle)
        return;
    const std::scoped_lock lock(m_state->mutex);
    m_state->deallocate(static_cast<Block*>(allocation.handle));
}

void CachingAllocator::markStep(Phase phase, std::int32_t step) noexcept
{
    const std::scoped_lock lock(m_state->mutex);
    m_state->stamp.phase = phase;
    m_state->stamp.step = step;
}

void CachingAllocator::markBatch(std::int32_t epoch, std::int32_t batch) noexcept
{
    const std::scoped_lock lock(m_state->mutex);
    m_state->stamp = {.epoch = epoch, .batch = batch};
}

std::int64_t CachingAllocator::budget() const
{
    return m_state->budget();
}

MemoryStats CachingAllocator::stats() const
{
    const std::scoped_lock lock(m_state->mutex);
    return m_state->stats;
}

Stamp CachingAllocator::stamp() const
{
    const std::scoped_lock lock(m_state->mutex);
    return m_state->stamp;
}

std::vector<Allocation> CachingAllocator::adoptSegment(Pool pool, std::int64_t bytes,
                                                       const std::vector<Extent>& inUse)
{
    const std::scoped_lock lock(m_state->mutex);
    return m_state->adoptSegment(pool, bytes, inUse);
}

void CachingAllocator::emptyCache()
{
    const std::scoped_lock lock(m_state->mutex);
    m_state->emptyCache();
}

void CachingAllocator::resetPeakStats()
{
    const std::scoped_lock lock(m_state->mutex);
    m_state->recordEvent(MemoryAction::ResetPeak);
}

void CachingAllocator::resetAccumulatedStats()
{
    const std::scoped_lock lock(m_state->mutex);
    m_state->recordEvent(MemoryAction::ResetAccumulated);
}

void CachingAllocator::startJournal()
{
    const std::scoped_lock lock(m_state->mutex);
    m_state->startJournal();
}

std::vector<MemoryChange> CachingAllocator::takeChanges()
{
    const std::scoped_lock lock(m_state->mutex);
    return std::exchange(m_state->journal, {});
}

} // namespace astarscope
