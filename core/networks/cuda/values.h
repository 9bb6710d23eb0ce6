#pragma once

#include "core/networks/kernels.h"

namespace astarscope::cuda {

class CudaDevice;

/// Lays out the 3x3 neighbourhoods of a range of pixels, so that a convolution is one matrix product.
/// It runs over a row of pixels with nine values for each channel of the source.
struct Unfold {
    const float* source;
    TensorShape sourceShape;
    std::size_t firstPixel;
    float* patches;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const std::size_t pixel = firstPixel + at.x;
        const std::size_t row = pixel / sourceShape.width;
        const Place from{static_cast<int>(row / sourceShape.height),
                         static_cast<int>(row % sourceShape.height) + at.channel / 3 % 3 - 1,
                         static_cast<int>(pixel % sourceShape.width) + at.channel % 3 - 1, at.channel / 9};
        const bool isInside = GridSize{sourceShape.width, sourceShape.height}.contains({from.x, from.y});
        patches[shape.indexOf(at)] = isInside ? source[sourceShape.indexOf(from)] : 0;
    }
};

/// The weights whose convolution gives the gradient by the input: channels swapped, and each 3x3 turned
/// half round. It runs over (1, in, out, 9).
struct TurnWeights {
    const float* weights;
    float* turned;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        turned[shape.indexOf(at)] =
            weights[TensorShape{1, shape.width, shape.height, 9}.indexOf({0, at.x, at.y, 8 - at.channel})];
    }
};

void forEachValue(CudaDevice& device, const TensorShape& shape, const ValueOperation& operation);
void forEachValue(CudaDevice& device, const TensorShape& shape, const Unfold& operation);
void forEachValue(CudaDevice& device, const TensorShape& shape, const TurnWeights& operation);
void sumRows(CudaDevice& device, const TensorShape& shape, const SummedTerm& term, Pair<float>* sums);

} // namespace astarscope::cuda
