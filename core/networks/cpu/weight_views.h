#pragma once

#include "core/networks/kernels.h"

// Each returns a function of (out, in, tap), from which a convolution fills its own layout of the weights.

namespace astarscope::cpu {

inline auto weightsOf(const Convolution& convolution, const float* weights)
{
    return [=](int out, int in, int tap) { return weights[convolution.indexOf(out, in, tap)]; };
}

/// Those of `convolution.reversed()`, whose outputs are this one's inputs.
inline auto flippedWeightsOf(const Convolution& convolution, const float* weights)
{
    return [=](int in, int out, int tap) { return weights[convolution.indexOf(out, in, 8 - tap)]; };
}

} // namespace astarscope::cpu
