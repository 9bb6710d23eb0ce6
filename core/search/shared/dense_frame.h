#pragma once

#include "core/search/shared/batch.h"

// A frame is what the dense engine saves of one step: for every map and cell, the softmax's weight
// exp((lowest f - f) / temperature), which is 0 where the cell is not open. Leaving the division by the
// weights' sum to the backward pass lets that sum be taken in double.

namespace astarscope {

/// Stands for the frame of the final softmax, which a finished map repeats up to the horizon.
constexpr std::int32_t idleFrame = -1;

/// How many times a map counts the frame of `step`, numbered from 0.
ASTARSCOPE_SHARED std::int32_t repeatsOfFrame(const MapState& state, std::int32_t step, std::int32_t horizon)
{
    if (step == idleFrame)
        return state.idleSteps(horizon);
    return step < state.steps ? 1 : 0;
}

/// The cell whose upstream gradient counts as 0: the goal of a map that idles.
ASTARSCOPE_SHARED std::int32_t mutedCell(const MapState& state, GridSize size, std::int32_t horizon)
{
    return state.idleSteps(horizon) > 0 ? size.indexOf(state.goal) : noCell;
}

} // namespace astarscope
