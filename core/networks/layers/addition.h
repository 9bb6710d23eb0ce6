#pragma once

#include "core/networks/graph.h"

namespace astarscope {

struct AddPair {
    const float* first;
    const float* second;
    float* target;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const std::size_t index = shape.indexOf(at);
        target[index] = first[index] + second[index];
    }
};

/// The sum of two different values with one shape, as a residual layer ends.
class Add final : public Node {
public:
    using Operations = TypeList<AddPair>;

    void forward(NodePass& pass) const override
    {
        pass.kernels.forEachValue(pass.shape,
                                  AddPair{pass.input(0).get(), pass.input(1).get(), pass.output(true)});
    }

    void backward(NodePass& pass) const override
    {
        if (float* const bySecond = pass.byInputSoFar(1))
            pass.kernels.forEachValue(pass.shape, AddScaled{pass.byOutput(), 1, bySecond});
        pass.passGradientOn();
    }
};

} // namespace astarscope
