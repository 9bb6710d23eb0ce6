#pragma once

#include "core/networks/graph.h"

namespace astarscope {

/// A 3x3 or 1x1 convolution. Its bias is left to the normalisation that follows.
class Convolve final : public Node {
public:
    Convolve(int channels, int side, std::int64_t weights)
        : m_channels(channels), m_side(side), m_weights(weights)
    {
    }

    TensorShape shapeFrom(const std::vector<TensorShape>& inputs) const override
    {
        return inputs.front().withChannels(m_channels);
    }

    void forward(NodePass& pass) const override
    {
        pass.kernels.convolve({pass.inputShape(), m_channels, m_side}, pass.input().get(),
                              pass.parameters + m_weights, pass.output(), pass.workspace);
    }

    void backward(NodePass& pass) const override
    {
        const Convolution convolution{pass.inputShape(), m_channels, m_side};
        if (pass.byParameters)
            pass.kernels.findWeightGradient(convolution, pass.input().get(), pass.byOutput(),
                                            pass.byParameters + m_weights, pass.workspace);
        if (float* const byInput = pass.byInput())
            pass.kernels.findInputGradient(convolution, pass.byOutput(), pass.parameters + m_weights, byInput,
                                           pass.workspace);
    }

private:
    int m_channels;
    int m_side;
    std::int64_t m_weights;
};

} // namespace astarscope
