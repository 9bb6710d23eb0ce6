#pragma once

#include "core/networks/graph.h"

namespace astarscope {

/// Where the values of a tensor go when each block of its pixels becomes one pixel.
struct Blocks {
    int side;

    ASTARSCOPE_SHARED TensorShape shapeFrom(const TensorShape& pixels) const
    {
        return {pixels.samples, (pixels.height + side - 1) / side, (pixels.width + side - 1) / side,
                pixels.channels * side * side};
    }

    ASTARSCOPE_SHARED std::size_t indexOf(const TensorShape& pixels, const Place& at) const
    {
        const int inBlock = at.y % side * side + at.x % side;
        return shapeFrom(pixels).indexOf(
            {at.sample, at.y / side, at.x / side, inBlock * pixels.channels + at.channel});
    }
};

/// It runs over whole blocks, and so may pass the edges of the source.
struct StackBlocks {
    const float* source;
    TensorShape sourceShape;
    Blocks blocks;
    float* target;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const bool isInside = at.y < sourceShape.height && at.x < sourceShape.width;
        target[blocks.indexOf(shape, at)] = isInside ? source[sourceShape.indexOf(at)] : 0;
    }
};

struct UnstackBlocks {
    const float* source;
    Blocks blocks;
    float* target;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        target[shape.indexOf(at)] = source[blocks.indexOf(shape, at)];
    }
};

/// Makes one pixel of each block, with the channel `(dy * factor + dx) * channels + c`. Zeros fill the last
/// blocks. A 1x1 convolution of the result is one whose size and stride are a block's.
class SpaceToDepth final : public Node {
public:
    using Operations = TypeList<StackBlocks, UnstackBlocks>;

    explicit SpaceToDepth(int factor) : m_blocks{factor} {}

    TensorShape shapeFrom(const std::vector<TensorShape>& inputs) const override
    {
        return m_blocks.shapeFrom(inputs.front());
    }
    bool isCheap() const override { return true; }

    void forward(NodePass& pass) const override
    {
        const TensorShape source = pass.inputShape();
        const TensorShape padded{source.samples, pass.shape.height * m_blocks.side,
                                 pass.shape.width * m_blocks.side, source.channels};
        pass.kernels.forEachValue(padded, StackBlocks{pass.input().get(), source, m_blocks, pass.output()});
    }

    void backward(NodePass& pass) const override
    {
        if (float* const byInput = pass.byInput())
            pass.kernels.forEachValue(pass.inputShape(), UnstackBlocks{pass.byOutput(), m_blocks, byInput});
    }

private:
    Blocks m_blocks;
};

} // namespace astarscope
