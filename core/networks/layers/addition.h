#pragma once

#include "core/networks/graph.h"

namespace astarscope {

struct WeightedSum {
    const float* first;
    const float* second;
    float weight;
    float* target;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const std::size_t index = shape.indexOf(at);
        target[index] = first[index] + weight * second[index];
    }
};

/// The first input plus a fixed multiple of the second, as a residual layer ends.
class Add final : public Node {
public:
    using Operations = TypeList<WeightedSum>;

    explicit Add(float weight) : m_weight(weight) {}

    void forward(NodePass& pass) const override
    {
        pass.kernels.forEachValue(
            pass.shape, WeightedSum{pass.input(0).get(), pass.input(1).get(), m_weight, pass.output(true)});
    }

    void backward(NodePass& pass) const override
    {
        if (float* const bySecond = pass.byInputSoFar(1))
            pass.kernels.forEachValue(pass.shape, AddScaled{pass.byOutput(), m_weight, bySecond});
        pass.passGradientOn();
    }

private:
    float m_weight;
};

} // namespace astarscope
