#include "core/memory/block_pool.h"

#include "core/memory/size_rules.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace astarscope {
namespace {

using Block = BlockPool::Block;

constexpr auto fitsBetter = [](const Block* a, const Block* b) {
    return std::tie(a->bytes, a->segment->rank, a->offset) < std::tie(b->bytes, b->segment->rank, b->offset);
};

void link(Block* left, Block* right)
{
    if (left)
        left->next = right;
    if (right)
        right->previous = left;
}

} // namespace

Block* BlockPool::addSegment(char* memory, std::int64_t bytes, std::int32_t number, std::int64_t rank)
{
    Block* const block = newBlock({.bytes = bytes});
    block->segment = &m_segments.emplace_back(Segment{.memory = memory,
                                                      .bytes = bytes,
                                                      .number = number,
                                                      .rank = rank,
                                                      .pool = m_pool,
                                                      .freeBytes = bytes,
                                                      .freeBlocks = 1});
    m_free.insert(placeOf(block), block);
    return block;
}

std::vector<BlockPool::Segment> BlockPool::removeUnusedSegments()
{
    std::vector<Segment> unused;
    std::copy_if(m_segments.begin(), m_segments.end(), std::back_inserter(unused),
                 [](const Segment& segment) { return segment.isUnused(); });
    std::erase_if(m_free, [this](Block* block) {
        const bool isWholeSegment = block->segment->isUnused();
        if (isWholeSegment)
            retire(block);
        return isWholeSegment;
    });
    m_segments.remove_if([](const Segment& segment) { return segment.isUnused(); });
    return unused;
}

std::vector<const Block*> BlockPool::blocksInUse() const
{
    std::vector<const Block*> blocks;
    for (const Block& block : m_blocks) {
        if (!block.isFree)
            blocks.push_back(&block);
    }
    return blocks;
}

Block* BlockPool::bestFit(std::int64_t bytes)
{
    const auto fit = std::partition_point(m_free.begin(), m_free.end(),
                                          [&](const Block* block) { return block->bytes < bytes; });
    m_lastFit = fit - m_free.begin();
    return fit == m_free.end() ? nullptr : *fit;
}

Block* BlockPool::take(Block* freeBlock, std::int64_t bytes)
{
    Segment& segment = *freeBlock->segment;
    Block* taken = freeBlock;
    if (isWorthSplitting(m_pool, freeBlock->bytes - bytes)) {
        taken = newBlock({.segment = &segment, .offset = freeBlock->offset, .bytes = bytes});
        link(freeBlock->previous, taken);
        link(taken, freeBlock);
        resizeFree(freeBlock, freeBlock->offset + bytes, freeBlock->bytes - bytes);
    } else {
        m_free.erase(placeOf(freeBlock));
        --segment.freeBlocks;
    }
    taken->isFree = false;
    segment.freeBytes -= taken->bytes;
    return taken;
}

void BlockPool::giveBack(Block* block) noexcept
{
    Segment& segment = *block->segment;
    segment.freeBytes += block->bytes;
    segment.hasSeenFree = true;

    if (Block* const left = block->previous; left && left->isFree) {
        m_free.erase(placeOf(left));
        --segment.freeBlocks;
        block->offset = left->offset;
        block->bytes += left->bytes;
        link(left->previous, block);
        retire(left);
    }
    if (Block* const right = block->next; right && right->isFree) {
        resizeFree(right, block->offset, block->bytes + right->bytes);
        link(block->previous, right);
        retire(block);
    } else {
        block->isFree = true;
        m_free.insert(placeOf(block), block);
        ++segment.freeBlocks;
    }
}

Block* BlockPool::newBlock(const Block& value)
{
    if (m_retired)
        return &(*std::exchange(m_retired, m_retired->next) = value);
    if (m_free.capacity() <= m_blocks.size())
        m_free.reserve(2 * m_blocks.size() + 16);
    return &m_blocks.emplace_back(value);
}

void BlockPool::retire(Block* block) noexcept
{
    block->isFree = true;
    block->next = std::exchange(m_retired, block);
}

std::vector<Block*>::iterator BlockPool::placeOf(const Block* block) noexcept
{
    if (m_lastFit < m_free.size() && m_free[m_lastFit] == block)
        return m_free.begin() + static_cast<std::ptrdiff_t>(m_lastFit);
    return std::lower_bound(m_free.begin(), m_free.end(), block, fitsBetter);
}

void BlockPool::resizeFree(Block* block, std::int64_t offset, std::int64_t bytes) noexcept
{
    const auto place = placeOf(block);
    block->offset = offset;
    block->bytes = bytes;
    // A block that is trimmed or extended mostly keeps its rank.
    if (place != m_free.begin() && fitsBetter(block, place[-1]))
        std::rotate(std::lower_bound(m_free.begin(), place, block, fitsBetter), place, place + 1);
    else if (place + 1 != m_free.end() && fitsBetter(place[1], block))
        std::rotate(place, place + 1, std::lower_bound(place + 1, m_free.end(), block, fitsBetter));
}

} // namespace astarscope
