#pragma once

#include "core/memory/memory_change.h"

// The sizes that PyTorch's caching allocator uses by default.

namespace astarscope {

constexpr std::int64_t kibibyte = 1024;
constexpr std::int64_t mebibyte = 1024 * kibibyte;
constexpr std::int64_t gibibyte = 1024 * mebibyte;

constexpr std::int64_t roundUp(std::int64_t bytes, std::int64_t multiple)
{
    return (bytes + multiple - 1) / multiple * multiple;
}

constexpr std::int64_t blockSizeFor(std::int64_t requested)
{
    return roundUp(requested, 512);
}

constexpr Pool poolFor(std::int64_t blockSize)
{
    return blockSize <= mebibyte ? Pool::Small : Pool::Large;
}

constexpr std::int64_t segmentSizeFor(std::int64_t blockSize)
{
    if (poolFor(blockSize) == Pool::Small)
        return 2 * mebibyte;
    return blockSize < 10 * mebibyte ? 20 * mebibyte : roundUp(blockSize, 2 * mebibyte);
}

/// A remainder that is not worth a block of its own stays with the block that was handed out.
constexpr bool isWorthSplitting(Pool pool, std::int64_t remainder)
{
    return pool == Pool::Small ? remainder >= 512 : remainder > mebibyte;
}

} // namespace astarscope
