#pragma once

#include "core/networks/graph.h"

namespace astarscope {

/// The greatest of the 2x2 values that a pooled value stands for. Past an odd edge there are fewer.
struct Greatest {
    const float* source;
    TensorShape shape;

    /// The first of equals, as in PyTorch.
    ASTARSCOPE_SHARED std::size_t indexFor(const Place& pooled) const
    {
        const std::size_t corner = shape.indexOf({pooled.sample, 2 * pooled.y, 2 * pooled.x, pooled.channel});
        const std::size_t right = 2 * pooled.x + 1 < shape.width ? shape.channels : 0;
        const std::size_t below =
            2 * pooled.y + 1 < shape.height ? static_cast<std::size_t>(shape.width) * shape.channels : 0;
        return greaterOf(greaterOf(corner, corner + right),
                         greaterOf(corner + below, corner + below + right));
    }

    ASTARSCOPE_SHARED std::size_t greaterOf(std::size_t first, std::size_t second) const
    {
        return source[second] > source[first] ? second : first;
    }
};

struct TakeGreatest {
    Greatest greatest;
    float* target;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        target[shape.indexOf(at)] = greatest.source[greatest.indexFor(at)];
    }
};

/// It runs over the pooled values.
struct AddToGreatest {
    Greatest greatest;
    const float* byPooled;
    float* gradient;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        gradient[greatest.indexFor(at)] += byPooled[shape.indexOf(at)];
    }
};

class MaxPool final : public Node {
public:
    using Operations = TypeList<TakeGreatest, AddToGreatest>;

    TensorShape shapeFrom(const std::vector<TensorShape>& inputs) const override
    {
        return inputs.front().halved();
    }

    void forward(NodePass& pass) const override
    {
        pass.kernels.forEachValue(pass.shape,
                                  TakeGreatest{{pass.input().get(), pass.inputShape()}, pass.output()});
    }

    void backward(NodePass& pass) const override
    {
        if (float* const byInput = pass.byInputSoFar())
            pass.kernels.forEachValue(
                pass.shape, AddToGreatest{{pass.input().get(), pass.inputShape()}, pass.byOutput(), byInput});
    }
};

} // namespace astarscope
