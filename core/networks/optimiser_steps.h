#pragma once

#include "core/networks/tensor.h"

namespace astarscope {

/// Adam, as in PyTorch. With no momentum and no corrections it is RMSprop. The channel numbers the
/// parameters.
struct AdaptiveStep {
    const float* gradient;
    float gradientScale;
    float* mean;
    float* meanSquare;
    float* parameters;
    float meanDecay;
    float squareDecay;
    float rate;             ///< With the mean's correction for its start at zero.
    float squareCorrection; ///< The same for the root of the mean square.

    ASTARSCOPE_SHARED void operator()(const TensorShape& /*shape*/, const Place& at) const
    {
        const int i = at.channel;
        const float slope = gradientScale * gradient[i];
        mean[i] = meanDecay * mean[i] + (1 - meanDecay) * slope;
        meanSquare[i] = squareDecay * meanSquare[i] + (1 - squareDecay) * slope * slope;
        parameters[i] -= rate * mean[i] / (sqrtf(meanSquare[i]) * squareCorrection + 1e-8F);
    }
};

} // namespace astarscope
