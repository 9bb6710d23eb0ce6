// The sparse engine: a warp owns a map for many steps. All lanes keep the same copy of the map's state,
// and lanes 0 to 7 each look after one neighbour.

#include "core/search/cuda/kernel_list.h"
#include "core/search/cuda/tiles.cuh"
#include "core/search/cuda/warp_heap.cuh"
#include "core/search/shared/map_search.h"

namespace astarscope::cuda {
namespace {

__global__ void __launch_bounds__(warpLanes, residentWarps)
    advanceSparse(Batch batch, Frontier frontier, std::int32_t untilStep, std::int32_t mostSteps)
{
    const int lane = laneIndex();
    MapSearch search(batch, frontier, mapIndex());
    WarpHeap heap(batch, frontier, mapIndex(), search.state.openCells);
    if (untilStep - search.state.steps > mostSteps)
        untilStep = search.state.steps + mostSteps;

    while (search.isRunning() && search.state.steps < untilStep && frontier.hasRoomForStep(search.state)) {
        const Point cell = heap.pop().cell(search.rules.size);
        const Offer offer = lane < directionCount ? search.offer(cell, lane) : Offer{};
        const unsigned relaxed = __ballot_sync(wholeWarp, offer.improves);
        const unsigned opened = __ballot_sync(wholeWarp, offer.opens);
        __syncwarp(); // Every g is read before any is written.

        const OpenEntry entry =
            offer.improves ? search.accept(neighbourOf(cell, lane), offer.g) : OpenEntry{};
        if (lane == 0)
            search.close(cell, relaxed);
        search.count(cell, __popc(opened));
        for (unsigned rest = relaxed; rest != 0; rest &= rest - 1)
            heap.offerFrom(firstDirection(rest), entry, (opened >> firstDirection(rest) & 1) != 0);
    }
    __syncwarp(); // Every lane has read the stored state.
    if (lane == 0)
        search.store();
}

/// The lanes work out their neighbours' square roots and exponentials together, then book them in turn.
__global__ void __launch_bounds__(warpLanes, residentWarps)
    replaySparse(Batch batch, Ledgers ledgers, Gradients gradients, std::int32_t fromStep,
                 std::int32_t untilStep)
{
    __shared__ LedgerState ledger;
    const int map = mapIndex();
    const int lane = laneIndex();
    const std::int32_t steps = batch.states[map].steps;
    if (fromStep >= steps)
        return;
    const std::int32_t* const order = batch.stepsOf(batch.order, map);
    const std::uint8_t* const relaxed = batch.stepsOf(batch.relaxed, map);

    MapReplay replay(batch, ledgers, gradients, map, ledger);
    if (lane == 0) {
        if (fromStep == 0)
            replay.start(batch.states[map].start);
        else
            ledger = ledgers.states[map];
    }
    __syncwarp();

    for (std::int32_t step = fromStep; step < untilStep && step < steps; ++step) {
        const unsigned mask = relaxed[step];
        const Account& selected = replay.accountOf(order[step]);
        const Point cell = selected.cell;
        const Arrival arrival = (mask >> lane & 1) != 0 ? replay.arrival(cell, selected.g, lane) : Arrival{};
        __syncwarp(); // The account is read before it is closed.
        if (lane == 0)
            replay.select(order[step]);
        __syncwarp();
        for (unsigned rest = mask; rest != 0; rest &= rest - 1) {
            if (lane == firstDirection(rest))
                replay.enter(neighbourOf(cell, lane), arrival);
            __syncwarp();
        }
    }

    if (lane == 0) {
        if (untilStep >= steps)
            replay.idle(relaxed[steps - 1]);
        ledgers.states[map] = ledger;
    }
}

/// For the maps whose last step was just replayed. An open list can hold most of a map, which is too much for
/// one warp under a watchdog.
__global__ void __launch_bounds__(largestBlock)
    settleSparse(Batch batch, Ledgers ledgers, Gradients gradients, std::int32_t fromStep,
                 std::int32_t untilStep)
{
    const int map = mapIndex();
    if (const std::int32_t steps = batch.states[map].steps; fromStep < steps && steps <= untilStep) {
        MapReplay(batch, ledgers, gradients, map, ledgers.states[map])
            .settleOpenCells(static_cast<int>(blockIdx.y * blockDim.x + threadIdx.x),
                             static_cast<int>(gridDim.y * blockDim.x));
    }
}

} // namespace

decltype(advanceSparseKernel) advanceSparseKernel{"advanceSparse", advanceSparse, warpLanes};
decltype(replaySparseKernel) replaySparseKernel{"replaySparse", replaySparse, warpLanes};
decltype(settleSparseKernel) settleSparseKernel{"settleSparse", settleSparse, largestBlock};

} // namespace astarscope::cuda
