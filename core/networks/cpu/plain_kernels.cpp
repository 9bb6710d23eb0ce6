#include "core/networks/cpu/value_kernels.h"

#include "core/memory/workspace.h"

#include <algorithm>

namespace astarscope {
namespace {

/// Calls `visit(input, weight, output)` with the indices of every product in the convolution.
template <class Visitor>
void forEachProduct(const Convolution& convolution, Visitor visit)
{
    const TensorShape& shape = convolution.input;
    const int side = convolution.side;
    const GridSize size{shape.width, shape.height};
    for (std::size_t pixel = 0; pixel < shape.pixels(); ++pixel) {
        const auto sample = static_cast<int>(pixel / size.cells());
        const Point centre = size.pointAt(static_cast<int>(pixel % size.cells()));
        for (int tap = 0; tap < convolution.taps(); ++tap) {
            const Point from{centre.x + tap % side - side / 2, centre.y + tap / side - side / 2};
            for (int out = 0; out < convolution.outChannels && size.contains(from); ++out) {
                for (int in = 0; in < shape.channels; ++in)
                    visit(shape.indexOf({sample, from.y, from.x, in}), convolution.indexOf(out, in, tap),
                          pixel * convolution.outChannels + out);
            }
        }
    }
}

class PlainKernels final : public cpu::ValueKernels {
public:
    void convolve(const Convolution& convolution, const float* input, const float* weights, float* output,
                  Workspace& workspace) override
    {
        if (workspace.isRehearsal())
            return;
        std::fill_n(output, convolution.output().values(), 0.0F);
        forEachProduct(convolution, [&](auto i, auto w, auto o) { output[o] += input[i] * weights[w]; });
    }

    void findInputGradient(const Convolution& convolution, const float* byOutput, const float* weights,
                           float* byInput, Workspace& workspace) override
    {
        if (workspace.isRehearsal())
            return;
        std::fill_n(byInput, convolution.input.values(), 0.0F);
        forEachProduct(convolution, [&](auto i, auto w, auto o) { byInput[i] += byOutput[o] * weights[w]; });
    }

    void findWeightGradient(const Convolution& convolution, const float* input, const float* byOutput,
                            float* byWeights, Workspace& workspace) override
    {
        if (workspace.isRehearsal())
            return;
        std::fill_n(byWeights, convolution.weights(), 0.0F);
        forEachProduct(convolution, [&](auto i, auto w, auto o) { byWeights[w] += byOutput[o] * input[i]; });
    }
};

} // namespace

std::unique_ptr<NetworkKernels> makePlainNetworkKernels()
{
    return std::make_unique<PlainKernels>();
}

} // namespace astarscope
