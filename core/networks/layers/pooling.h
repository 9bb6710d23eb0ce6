#pragma once

#include "core/networks/graph.h"

namespace astarscope {

/// Sums 2x2 values of some of a larger tensor's channels. Past an odd edge it counts zeros.
/// With a weight of a quarter it pools; with 1 it is the gradient of Enlarge.
struct Shrink {
    const float* source;
    TensorShape sourceShape;
    float weight;
    float* target;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const bool hasRight = 2 * at.x + 1 < sourceShape.width;
        const bool hasBelow = 2 * at.y + 1 < sourceShape.height;
        const float* const corner = source + sourceShape.indexOf({at.sample, 2 * at.y, 2 * at.x, at.channel});
        const std::size_t right = hasRight ? sourceShape.channels : 0;
        const std::size_t below =
            hasBelow ? static_cast<std::size_t>(sourceShape.width) * sourceShape.channels : 0;
        const float rightWeight = hasRight ? 1 : 0;
        const float belowWeight = hasBelow ? 1 : 0;
        target[shape.indexOf(at)] =
            weight * (corner[0] + rightWeight * corner[right] +
                      belowWeight * (corner[below] + rightWeight * corner[below + right]));
    }
};

struct AddUnpooled {
    const float* byPooled;
    float* gradient;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        gradient[shape.indexOf(at)] +=
            0.25F * byPooled[shape.halved().indexOf({at.sample, at.y / 2, at.x / 2, at.channel})];
    }
};

/// Averages over 2x2 cells.
class AveragePool final : public Node {
public:
    using Operations = TypeList<Shrink, AddUnpooled>;

    TensorShape shapeFrom(const std::vector<TensorShape>& inputs) const override
    {
        return inputs.front().halved();
    }
    bool isCheap() const override { return true; }

    void forward(NodePass& pass) const override
    {
        pass.kernels.forEachValue(pass.shape,
                                  Shrink{pass.input().get(), pass.inputShape(), 0.25F, pass.output()});
    }

    void backward(NodePass& pass) const override
    {
        if (float* const byInput = pass.byInputSoFar())
            pass.kernels.forEachValue(pass.inputShape(), AddUnpooled{pass.byOutput(), byInput});
    }
};

} // namespace astarscope
