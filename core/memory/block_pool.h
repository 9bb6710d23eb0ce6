#pragma once

#include "core/memory/memory_change.h"

#include <deque>
#include <list>
#include <vector>

namespace astarscope {

/// Divides the segments of one pool into blocks: best fit, split and merge. It never touches their memory.
class BlockPool {
public:
    struct Segment {
        char* memory = nullptr;
        std::int64_t bytes = 0;
        std::int32_t number = 0;
        std::int64_t rank = 0;
        Pool pool = Pool::Small;
        std::int64_t freeBytes = 0;
        std::int64_t freeBlocks = 0;
        bool hasSeenFree = false;

        bool isUnused() const { return freeBytes == bytes; }
    };

    struct Block {
        Segment* segment = nullptr;
        std::int64_t offset = 0;
        std::int64_t bytes = 0;
        Block* previous = nullptr;
        Block* next = nullptr;
        bool isFree = true;
        Owner owner = Owner::Maps;
        std::int64_t requested = 0;

        char* memory() const { return segment->memory + offset; }
    };

    explicit BlockPool(Pool pool) : m_pool(pool) {}

    /// Gives its one free block.
    Block* addSegment(char* memory, std::int64_t bytes, std::int32_t number, std::int64_t rank);

    /// Forgets the segments that hold no block in use, and returns them.
    std::vector<Segment> removeUnusedSegments();

    /// The smallest free block of at least `bytes`, or null. Ties go to the segment of the lowest rank, and
    /// then the lowest offset.
    Block* bestFit(std::int64_t bytes);

    /// Hands out the front of a free block.
    Block* take(Block* freeBlock, std::int64_t bytes);
    void giveBack(Block* block) noexcept;

    const std::list<Segment>& segments() const { return m_segments; }
    std::vector<const Block*> blocksInUse() const;
    std::int64_t largestFreeBlock() const { return m_free.empty() ? 0 : m_free.back()->bytes; }

private:
    Block* newBlock(const Block& value);
    void retire(Block* block) noexcept;
    std::vector<Block*>::iterator placeOf(const Block* block) noexcept;
    void resizeFree(Block* block, std::int64_t offset, std::int64_t bytes) noexcept;

    Pool m_pool;
    std::size_t m_lastFit = 0; ///< Into m_free. The block there is mostly the next to be looked for.
    std::list<Segment> m_segments;
    std::deque<Block> m_blocks;
    Block* m_retired = nullptr; ///< Entries of m_blocks to use again, linked by `next`.
    std::vector<Block*> m_free; ///< In best-fit order. Has room for every block, so giveBack cannot fail.
};

} // namespace astarscope
