#pragma once

#include "core/networks/encoder.h"

// Looks inside an encoder at work on the first of some problems. Both functions take all that they need as
// workspace, and have given it back when they return or throw.

namespace astarscope {

/// A value for each cell of a grid, in host memory.
struct Plane {
    GridSize size;
    std::vector<float> values;
};

/// One channel of a layer's output, which in a unet may be smaller than the map. One that is larger is
/// averaged over each cell. Throws InputError for a layer or a channel that the model lacks.
Plane activationOf(const Encoder& encoder, const Problems& problems, int layer, int channel);

struct InputGradient {
    Plane byPassable; ///< Or by the colours of a cell's pixels, summed.
    Plane byEnds;     ///< By the channel that marks the start and the goal.
};

/// The derivatives of one cell's cost; for a guide, of what it adds to the edges of the cell's block. Throws
/// InputError for a cell off the map.
InputGradient inputGradientOf(const Encoder& encoder, const Problems& problems, Point cell);

} // namespace astarscope
