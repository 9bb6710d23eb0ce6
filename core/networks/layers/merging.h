#pragma once

#include "core/networks/layers/pooling.h"

namespace astarscope {

/// Repeats each value 2x2 times, into the first channels of a tensor with `targetChannels`. It runs over
/// those channels alone.
struct Enlarge {
    const float* source;
    float* target;
    int targetChannels;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        target[shape.withChannels(targetChannels).indexOf(at)] =
            source[shape.halved().indexOf({at.sample, at.y / 2, at.x / 2, at.channel})];
    }
};

/// Copies channels between tensors that have different numbers of them. It runs over those copied, and the
/// pointers are to the first.
struct CopyChannels {
    const float* source;
    int sourceChannels;
    float* target;
    int targetChannels;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        target[shape.withChannels(targetChannels).indexOf(at)] =
            source[shape.withChannels(sourceChannels).indexOf(at)];
    }
};

/// The first input at twice its size, followed by the channels of the second.
class Merge final : public Node {
public:
    using Operations = TypeList<Enlarge, CopyChannels>;

    /// Unless it `joins` them, the second input only gives the size.
    explicit Merge(bool joins = true) : m_joins(joins) {}

    TensorShape shapeFrom(const std::vector<TensorShape>& inputs) const override
    {
        return inputs[1].withChannels(inputs[0].channels + (m_joins ? inputs[1].channels : 0));
    }

    bool isCheap() const override { return true; }

    void forward(NodePass& pass) const override
    {
        float* const output = pass.output();
        const TensorShape skip = pass.inputShape(1);
        const int enlarged = pass.inputShape(0).channels;
        pass.kernels.forEachValue(skip.withChannels(enlarged),
                                  Enlarge{pass.input(0).get(), output, pass.shape.channels});
        if (m_joins)
            pass.kernels.forEachValue(skip, CopyChannels{pass.input(1).get(), skip.channels,
                                                         output + enlarged, pass.shape.channels});
    }

    void backward(NodePass& pass) const override
    {
        const TensorShape skip = pass.inputShape(1);
        if (float* const bySmall = pass.byInput(0))
            pass.kernels.forEachValue(pass.inputShape(0), Shrink{pass.byOutput(), pass.shape, 1, bySmall});
        if (float* const bySkip = m_joins ? pass.byInput(1) : nullptr)
            pass.kernels.forEachValue(skip, CopyChannels{pass.byOutput() + pass.inputShape(0).channels,
                                                         pass.shape.channels, bySkip, skip.channels});
    }

private:
    bool m_joins;
};

} // namespace astarscope
