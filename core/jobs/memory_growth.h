#pragma once

#include <cstdint>
#include <span>

namespace astarscope {

/// How reserved memory grows while blocks of one size are added to some fixed ones. It plays the requests to
/// an allocator that has no memory behind it, so rounding and the unused ends of segments are counted: the
/// first blocks fit into the fixed ones' segments, and from then on each new segment takes the same number.
class MemoryGrowth {
public:
    MemoryGrowth(std::span<const std::int64_t> fixed, std::int64_t blockBytes);

    std::int64_t fixedBytes() const { return m_fixedBytes; }
    std::int64_t reservedAfter(std::int64_t blocks) const;
    /// The first block that does not fit, from 1; 0 if the fixed ones do not.
    std::int64_t firstBlockPast(std::int64_t budget) const;

private:
    std::int64_t m_fixedBytes = 0;
    std::int64_t m_reservedAtStart = 0;
    std::int64_t m_blocksAtStart = 0;
    std::int64_t m_blocksPerSegment = 1;
    std::int64_t m_segmentBytes = 0;
};

} // namespace astarscope
