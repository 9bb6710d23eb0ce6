#pragma once

#include "core/device/devices.h"
#include "core/networks/kernels.h"

// What the networks' kernel files offer to cuda_kernels.cpp.

namespace astarscope::cuda {

class CudaDevice;

/// Where a convolution finds the weight that joins two of its channels. It serves the gradient by the input
/// as well: that is a convolution with the channels swapped, and each 3x3 turned half round.
struct WeightLayout {
    int outStride;
    int inStride;
    bool isTurned;

    static WeightLayout of(const Convolution& convolution)
    {
        return {convolution.taps() * convolution.input.channels, convolution.taps(), false};
    }
    static WeightLayout turned(const Convolution& convolution)
    {
        return {convolution.taps(), convolution.taps() * convolution.input.channels, true};
    }

    ASTARSCOPE_SHARED int indexOf(int out, int in, int tap) const
    {
        return out * outStride + in * inStride + (isTurned ? 8 - tap : tap);
    }
};

/// Writes the 3x3 neighbourhoods of some pixels of a row-major tensor, shaped (pixel, tap, channel), so that
/// a convolution is one matrix product. It runs over a row of those pixels.
struct Unfold {
    const float* source;             ///< At the first of the pixels.
    const std::uint16_t* tapsInside; ///< From MarkTaps.
    int width;
    float* patches;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const float* const centre = source + at.x * shape.channels + at.channel;
        float* const patch = patches + 9 * at.x * shape.channels + at.channel;
        const unsigned inside = tapsInside[at.x];
        for (int dy = -1, tap = 0; dy <= 1; ++dy) {
            for (int dx = -1; dx <= 1; ++dx, ++tap)
                patch[tap * shape.channels] =
                    (inside >> tap & 1) != 0 ? centre[(std::ptrdiff_t{dy} * width + dx) * shape.channels] : 0;
        }
    }
};

/// For each pixel, a bit for each of its nine neighbours that is on the map.
struct MarkTaps {
    std::uint16_t* tapsInside;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const int row = (at.x > 0 ? 1 : 0) | 2 | (at.x + 1 < shape.width ? 4 : 0);
        tapsInside[shape.indexOf(at)] =
            (at.y > 0 ? row : 0) | row << 3 | (at.y + 1 < shape.height ? row << 6 : 0);
    }
};

/// Copies weights into the order of Unfold's patches, or back out of it. It runs over (1, out, 9, in).
struct ReorderWeights {
    const float* source;
    WeightLayout layout;
    bool isBack;
    float* target;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const std::size_t stored = layout.indexOf(at.y, at.channel, at.x);
        target[isBack ? stored : shape.indexOf(at)] = source[isBack ? shape.indexOf(at) : stored];
    }
};

/// Adds up the blocks' shares of a weight gradient, in a fixed order. The channel numbers the weights.
struct AddShares {
    const float* shares;
    int count;
    float* total;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        float sum = 0;
        for (int share = 0; share < count; ++share)
            sum += shares[static_cast<std::size_t>(share) * shape.channels + at.channel];
        total[at.channel] = sum;
    }
};

// values.cu
void forEachValue(CudaDevice& device, const TensorShape& shape, AnyOperation operation);
void sumRows(CudaDevice& device, const TensorShape& shape, AnyOperation term, Pair<float>* sums);
KernelInfo describeValueKernel(CudaDevice& device);

// direct_convolution.cu
void convolveDirectly(CudaDevice& device, const Convolution& convolution, const float* input,
                      const float* weights, WeightLayout layout, float* output);
void findWeightGradientDirectly(CudaDevice& device, const Convolution& convolution, const float* input,
                                const float* byOutput, float* byWeights, Workspace& workspace);
std::vector<KernelInfo> describeDirectConvolutions(CudaDevice& device);

// pointwise_convolution.cu
void convolvePointwise(CudaDevice& device, const Convolution& convolution, const float* input,
                       const float* weights, WeightLayout layout, float* output);
void findPointwiseWeightGradient(CudaDevice& device, const Convolution& convolution, const float* input,
                                 const float* byOutput, float* byWeights, Workspace& workspace);
KernelInfo describePointwiseConvolution(CudaDevice& device);

} // namespace astarscope::cuda
