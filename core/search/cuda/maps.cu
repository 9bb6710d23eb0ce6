// Kernels that both engines use: preparing a search, and turning its steps into maps.

#include "core/search/cuda/kernel_list.h"
#include "core/search/cuda/tiles.cuh"
#include "core/search/shared/map_search.h"

namespace astarscope::cuda {
namespace {

__global__ void __launch_bounds__(largestBlock)
    markWalls(Batch batch, Frontier frontier, const std::uint8_t* passable)
{
    const int map = mapIndex();
    const GridSize size = batch.rules.size;
    const GridSize bordered{size.width + 2, size.height + 2};
    double* const g = frontier.g + static_cast<std::size_t>(map) * bordered.cells();
    passable = batch.cellsOf(passable, map);
    forEachInTile(bordered.cells(), [&](std::int32_t index) {
        const Point place = bordered.pointAt(index);
        const Point cell{place.x - 1, place.y - 1};
        g[index] = size.contains(cell) && passable[size.indexOf(cell)] != 0 ? unseenMark : wallMark;
    });

    Key* const keys = batch.cellsOf(frontier.keys, map);
    const float* const cost = batch.cellsOf(batch.cost, map);
    const float* const heuristic = batch.cellsOf(batch.heuristic, map);
    std::int32_t badCost = noCell;
    std::int32_t badHeuristic = noCell;
    forEachInTile(size.cells(), [&](std::int32_t cell) {
        if (keys)
            keys[cell] = noKey;
        if (cost && badCost == noCell && !isValidCost(cost[cell]))
            badCost = cell;
        if (heuristic && badHeuristic == noCell && !isValidHeuristic(heuristic[cell]))
            badHeuristic = cell;
    });
    if (badCost != noCell)
        atomicMin(&batch.states[map].badCost, badCost);
    if (badHeuristic != noCell)
        atomicMin(&batch.states[map].badHeuristic, badHeuristic);
}

__global__ void __launch_bounds__(warpLanes)
    openStarts(Batch batch, Frontier frontier, const std::uint8_t* passable)
{
    if (laneIndex() == 0)
        openStart(batch, frontier, passable, mapIndex());
}

__global__ void __launch_bounds__(largestBlock) markHistories(Batch batch, std::uint8_t* histories)
{
    const std::int32_t* const order = batch.stepsOf(batch.order, mapIndex());
    std::uint8_t* const history = batch.cellsOf(histories, mapIndex());
    forEachInTile(batch.states[mapIndex()].steps, [&](std::int32_t step) { history[order[step]] = 1; });
}

/// Follows each path back through the steps from `untilStep` down to `fromStep`, 32 steps at a time.
__global__ void __launch_bounds__(warpLanes)
    markPaths(Batch batch, std::uint8_t* paths, std::int32_t fromStep, std::int32_t untilStep)
{
    const int map = mapIndex();
    const MapState state = batch.states[map];
    if (state.status != SearchStatus::Found || fromStep >= state.steps)
        return;
    std::uint8_t* const path = batch.cellsOf(paths, map);
    const bool startsAtGoal = untilStep >= state.steps;
    std::int32_t cell = startsAtGoal ? batch.rules.size.indexOf(state.goal) : state.pathCell;
    if (startsAtGoal && laneIndex() == 0)
        path[cell] = 1;

    for (std::int32_t end = startsAtGoal ? state.steps - 1 : untilStep; end > fromStep; end -= warpLanes) {
        const std::int32_t step = end - 1 - laneIndex();
        const std::int32_t expanded = step >= fromStep ? batch.stepsOf(batch.order, map)[step] : 0;
        const unsigned relaxed = step >= fromStep ? batch.stepsOf(batch.relaxed, map)[step] : 0;
        // The lowest lane holds the latest step, and the latest step to relax a cell is its parent.
        while (const unsigned parents =
                   __ballot_sync(wholeWarp, adopts(expanded, relaxed, cell, batch.rules.size.width))) {
            cell = __shfl_sync(wholeWarp, expanded, __ffs(static_cast<int>(parents)) - 1);
            if (laneIndex() == 0)
                path[cell] = 1;
        }
    }
    __syncwarp();
    if (laneIndex() == 0)
        batch.states[map].pathCell = cell;
}

__global__ void __launch_bounds__(largestBlock)
    compare(const std::uint8_t* histories, const std::uint8_t* targets, std::size_t cells, float scale,
            float* upstream, unsigned long long* mismatches)
{
    unsigned long long differing = 0;
    forEachInTile(cells, [&](std::size_t cell) {
        const int difference = histories[cell] - targets[cell];
        upstream[cell] = static_cast<float>(difference) * scale;
        differing += difference != 0 ? 1 : 0;
    });
    if (differing > 0)
        atomicAdd(mismatches, differing);
}

} // namespace

decltype(markWallsKernel) markWallsKernel{"markWalls", markWalls, largestBlock};
decltype(openStartsKernel) openStartsKernel{"openStarts", openStarts, warpLanes};
decltype(markHistoriesKernel) markHistoriesKernel{"markHistories", markHistories, largestBlock};
decltype(markPathsKernel) markPathsKernel{"markPaths", markPaths, warpLanes};
decltype(compareKernel) compareKernel{"compare", compare, largestBlock};

} // namespace astarscope::cuda
