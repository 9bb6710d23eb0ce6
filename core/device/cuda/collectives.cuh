#pragma once

#include "core/device/cuda/kernel.h"

// Reductions in a fixed order, so that results do not change from run to run. A reduced type provides
//     T combine(T, T);                  which must be commutative, and
//     T shuffleXor(T, int laneMask);    the value of the lane whose number differs by `laneMask`.

namespace astarscope::cuda {

constexpr int mostWarps = largestBlock / warpLanes;

__device__ inline int laneIndex()
{
    return static_cast<int>(threadIdx.x % warpLanes);
}

/// Every lane of the warp calls this, and gets the result.
template <class T>
__device__ T reduceWarp(T value)
{
    for (int laneMask = warpLanes / 2; laneMask > 0; laneMask /= 2)
        value = combine(value, shuffleXor(value, laneMask));
    return value;
}

/// The same for a minimum, which from Ampere on is one instruction.
__device__ inline unsigned leastOfWarp(unsigned value)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return __reduce_min_sync(wholeWarp, value);
#else
    for (int laneMask = warpLanes / 2; laneMask > 0; laneMask /= 2) {
        const unsigned other = __shfl_xor_sync(wholeWarp, value, laneMask);
        value = other < value ? other : value;
    }
    return value;
#endif
}

/// Like reduceWarp, over an array. Lanes past its end contribute `identity`.
template <class T>
__device__ T reduceArray(const T* values, int count, T identity)
{
    T value = identity;
    for (int i = laneIndex(); i < count; i += warpLanes)
        value = combine(value, values[i]);
    return reduceWarp(value);
}

/// Every thread of the block calls this, once in a kernel; thread 0 gets the result.
/// `perWarp` is shared memory for mostWarps values.
template <class T>
__device__ T reduceBlock(T value, T* perWarp)
{
    value = reduceWarp(value);
    if (laneIndex() == 0)
        perWarp[threadIdx.x / warpLanes] = value;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (unsigned warp = 1; warp < blockDim.x / warpLanes; ++warp)
            value = combine(value, perWarp[warp]);
    }
    return value;
}

} // namespace astarscope::cuda
