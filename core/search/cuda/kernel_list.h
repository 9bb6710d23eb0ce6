#pragma once

#include "core/device/cuda/kernel.h"
#include "core/search/shared/map_replay.h"

// In every grid, x numbers the maps. Kernels that pass over whole maps split each into gridDim.y tiles;
// the others give each map a block of one warp, which spreads even a small batch over the whole GPU.

namespace astarscope::cuda {

/// A tile's lowest key, and the first cell that has it.
struct alignas(16) Lowest {
    Key key;
    std::int64_t cell;
};

/// A tile's sums of weight, and of weight * upstream gradient.
struct alignas(16) FrameSums {
    double weight;
    double weightedPull;
};

// maps.cu
extern const Kernel<Batch, Frontier, const std::uint8_t*> markWallsKernel;
extern const Kernel<Batch, Frontier, const std::uint8_t*> openStartsKernel;
extern const Kernel<Batch, std::uint8_t*> markHistoriesKernel;
extern const Kernel<Batch, std::uint8_t*, std::int32_t, std::int32_t> markPathsKernel;
extern const Kernel<const std::uint8_t*, const std::uint8_t*, std::size_t, float, float*, unsigned long long*>
    compareKernel;

// sparse.cu
extern const Kernel<Batch, Frontier, std::int32_t, std::int32_t> advanceSparseKernel;
extern const Kernel<Batch, Ledgers, Gradients, std::int32_t, std::int32_t> replaySparseKernel;
extern const Kernel<Batch, Ledgers, Gradients, std::int32_t, std::int32_t> settleSparseKernel;

// dense.cu
extern const Kernel<Batch, Frontier, SearchStatus, Lowest*> findLowestKernel;
extern const Kernel<Batch, Frontier, SearchStatus, const Lowest*, float*> writeWeightsKernel;
extern const Kernel<Batch, Frontier, const Lowest*, int> expandDenseKernel;
extern const Kernel<Batch, Gradients, const float*, std::int32_t, FrameSums*> sumFrameKernel;
extern const Kernel<Batch, Gradients, const float*, std::int32_t, const FrameSums*, double*> addFrameKernel;
extern const Kernel<Batch, Gradients, const double*> settleDenseKernel;

} // namespace astarscope::cuda
