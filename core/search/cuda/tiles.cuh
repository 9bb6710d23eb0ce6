#pragma once

#include "core/device/cuda/collectives.cuh"

#include <cstddef>
#include <cstdint>

namespace astarscope::cuda {

__device__ inline int mapIndex()
{
    return static_cast<int>(blockIdx.x);
}

/// Calls `body` with this thread's share of 0 to count - 1, in rising order.
template <class Index, class Body>
__device__ void forEachInTile(Index count, Body body)
{
    const Index stride = gridDim.y * blockDim.x;
    for (Index i = blockIdx.y * blockDim.x + threadIdx.x; i < count; i += stride)
        body(i);
}

/// This map's part of an array with one value for each of its `tiles`.
template <class T>
__device__ T* tilesOfMap(T* values, unsigned tiles)
{
    return values + static_cast<std::size_t>(blockIdx.x) * tiles;
}

} // namespace astarscope::cuda
