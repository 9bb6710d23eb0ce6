// The dense engine. Each reduction takes two kernels: one leaves a value per tile, the next joins them.

#include "core/search/cuda/kernel_list.h"
#include "core/search/cuda/tiles.cuh"
#include "core/search/shared/dense_frame.h"
#include "core/search/shared/map_search.h"

namespace astarscope::cuda {

__device__ static Lowest combine(Lowest a, Lowest b)
{
    return a.key < b.key || (a.key == b.key && a.cell < b.cell) ? a : b;
}

__device__ static Lowest shuffleXor(Lowest value, int laneMask)
{
    return {__shfl_xor_sync(wholeWarp, value.key, laneMask),
            __shfl_xor_sync(wholeWarp, value.cell, laneMask)};
}

__device__ static FrameSums combine(FrameSums a, FrameSums b)
{
    return {a.weight + b.weight, a.weightedPull + b.weightedPull};
}

__device__ static FrameSums shuffleXor(FrameSums value, int laneMask)
{
    return {__shfl_xor_sync(wholeWarp, value.weight, laneMask),
            __shfl_xor_sync(wholeWarp, value.weightedPull, laneMask)};
}

namespace {

__device__ Lowest lowestOfMap(const Lowest* lowestOfTiles, unsigned tiles)
{
    return reduceArray(tilesOfMap(lowestOfTiles, tiles), static_cast<int>(tiles), Lowest{noKey, noCell});
}

/// Only maps whose status is `wanted` take part, here and in writeWeights.
__global__ void __launch_bounds__(largestBlock)
    findLowest(Batch batch, Frontier frontier, SearchStatus wanted, Lowest* lowestOfTiles)
{
    __shared__ Lowest perWarp[mostWarps]; // NOLINT(*-c-arrays)
    if (batch.states[mapIndex()].status != wanted)
        return;
    const Key* const keys = batch.cellsOf(frontier.keys, mapIndex());
    Lowest lowest{noKey, noCell};
    forEachInTile(batch.rules.size.cells(), [&](std::int32_t cell) {
        if (keys[cell] < lowest.key)
            lowest = {keys[cell], cell};
    });
    lowest = reduceBlock(lowest, perWarp);
    if (threadIdx.x == 0)
        tilesOfMap(lowestOfTiles, gridDim.y)[blockIdx.y] = lowest;
}

__global__ void __launch_bounds__(largestBlock)
    writeWeights(Batch batch, Frontier frontier, SearchStatus wanted, const Lowest* lowestOfTiles,
                 float* frame)
{
    if (batch.states[mapIndex()].status != wanted)
        return;
    const double lowestF = valueOf(lowestOfMap(lowestOfTiles, gridDim.y).key);
    const double perTemperature = 1 / batch.rules.temperature;
    const Key* const keys = batch.cellsOf(frontier.keys, mapIndex());
    float* const weights = batch.cellsOf(frame, mapIndex());
    forEachInTile(batch.rules.size.cells(), [&](std::int32_t cell) {
        const Key key = keys[cell];
        weights[cell] =
            key == noKey ? 0 : expf(static_cast<float>((lowestF - valueOf(key)) * perTemperature));
    });
}

__global__ void __launch_bounds__(warpLanes, residentWarps)
    expandDense(Batch batch, Frontier frontier, const Lowest* lowestOfTiles, int tiles)
{
    MapSearch search(batch, frontier, mapIndex());
    if (!search.isRunning())
        return;
    const Lowest lowest = lowestOfMap(lowestOfTiles, tiles);
    __syncwarp(); // Every lane has read the stored state.
    if (laneIndex() == 0) {
        search.expandDense(static_cast<std::int32_t>(lowest.cell), batch.cellsOf(frontier.keys, mapIndex()));
        search.store();
    }
}

/// Calls `body(cell, weight, pull)` for this thread's share of the cells that were open in the frame.
template <class Body>
__device__ void forEachWeighted(const Batch& batch, const Gradients& gradients, const float* frame, Body body)
{
    const float* const weights = batch.cellsOf(frame, mapIndex());
    const float* const upstream = batch.cellsOf(gradients.upstream, mapIndex());
    const std::int32_t muted = mutedCell(batch.states[mapIndex()], batch.rules.size, gradients.horizon);
    forEachInTile(batch.rules.size.cells(), [&](std::int32_t cell) {
        if (const float weight = weights[cell]; weight != 0)
            body(cell, weight, cell == muted ? 0.0F : upstream[cell]);
    });
}

__global__ void __launch_bounds__(largestBlock)
    sumFrame(Batch batch, Gradients gradients, const float* frame, std::int32_t step, FrameSums* sumsOfTiles)
{
    __shared__ FrameSums perWarp[mostWarps]; // NOLINT(*-c-arrays)
    if (repeatsOfFrame(batch.states[mapIndex()], step, gradients.horizon) == 0)
        return;
    FrameSums sums{0, 0};
    forEachWeighted(batch, gradients, frame, [&](std::int32_t /*cell*/, double weight, double pull) {
        sums = combine(sums, {weight, weight * pull});
    });
    sums = reduceBlock(sums, perWarp);
    if (threadIdx.x == 0)
        tilesOfMap(sumsOfTiles, gridDim.y)[blockIdx.y] = sums;
}

__global__ void __launch_bounds__(largestBlock)
    addFrame(Batch batch, Gradients gradients, const float* frame, std::int32_t step,
             const FrameSums* sumsOfTiles, double* sums)
{
    const std::int32_t repeats = repeatsOfFrame(batch.states[mapIndex()], step, gradients.horizon);
    if (repeats == 0)
        return;
    const FrameSums total =
        reduceArray(tilesOfMap(sumsOfTiles, gridDim.y), static_cast<int>(gridDim.y), FrameSums{0, 0});
    const double share = repeats / total.weight;
    const double meanPull = total.weightedPull / total.weight;
    sums = batch.cellsOf(sums, mapIndex());
    forEachWeighted(batch, gradients, frame, [&](std::int32_t cell, double weight, double pull) {
        sums[cell] += share * weight * (pull - meanPull);
    });
}

__global__ void __launch_bounds__(largestBlock)
    settleDense(Batch batch, Gradients gradients, const double* sums)
{
    sums = batch.cellsOf(sums, mapIndex());
    float* const gradient = batch.cellsOf(gradients.byCost, mapIndex());
    forEachInTile(batch.rules.size.cells(),
                  [&](std::int32_t cell) { gradient[cell] = batch.rules.gradientOf(sums[cell]); });
}

} // namespace

decltype(findLowestKernel) findLowestKernel{"findLowest", findLowest, largestBlock};
decltype(writeWeightsKernel) writeWeightsKernel{"writeWeights", writeWeights, largestBlock};
decltype(expandDenseKernel) expandDenseKernel{"expandDense", expandDense, warpLanes};
decltype(sumFrameKernel) sumFrameKernel{"sumFrame", sumFrame, largestBlock};
decltype(addFrameKernel) addFrameKernel{"addFrame", addFrame, largestBlock};
decltype(settleDenseKernel) settleDenseKernel{"settleDense", settleDense, largestBlock};

} // namespace astarscope::cuda
