#pragma once

#include "core/networks/graph.h"

namespace astarscope {

struct Multiply {
    const float* source;
    const float* factor;
    float* target;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        target[shape.indexOf(at)] = *factor * source[shape.indexOf(at)];
    }
};

struct Product {
    const float* a;
    const float* b;

    ASTARSCOPE_SHARED Pair<float> operator()(const TensorShape& shape, const Place& at) const
    {
        return {a[shape.indexOf(at)] * b[shape.indexOf(at)], 0};
    }
};

/// It runs over one value.
struct AddUp {
    const Pair<float>* sums;
    std::size_t count;
    float* total;

    ASTARSCOPE_SHARED void operator()(const TensorShape& /*shape*/, const Place& /*at*/) const
    {
        double sum = 0;
        for (std::size_t index = 0; index < count; ++index)
            sum += sums[index].first;
        *total = static_cast<float>(sum);
    }
};

/// Multiplies by one learned number.
class Scale final : public Node {
public:
    using Operations = TypeList<Multiply, AddUp>;
    using Terms = TypeList<Product>;

    explicit Scale(std::int64_t factor) : m_factor(factor) {}

    void forward(NodePass& pass) const override
    {
        pass.kernels.forEachValue(
            pass.shape, Multiply{pass.input().get(), pass.parameters + m_factor, pass.output(true)});
    }

    void backward(NodePass& pass) const override
    {
        if (pass.byParameters) {
            const std::size_t count = pass.shape.values() / pass.shape.width;
            const auto rows = pass.workspace.take<Pair<float>>(count);
            pass.kernels.sumRows(pass.shape, Product{pass.input().get(), pass.byOutput()}, rows.data());
            pass.kernels.forEachValue({}, AddUp{rows.data(), count, pass.byParameters + m_factor});
        }
        pass.kernels.forEachValue(pass.shape,
                                  Multiply{pass.byOutput(), pass.parameters + m_factor, pass.byOutput()});
        pass.passGradientOn();
    }

private:
    std::int64_t m_factor;
};

} // namespace astarscope
