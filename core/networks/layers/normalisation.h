#pragma once

#include "core/networks/graph.h"
#include "core/networks/layers/normalisation_steps.h"

namespace astarscope {

/// A layer's bias, its normalisation, and its activation. As one node, they pass over memory only once.
template <Activation Kind>
class Normalise final : public Node {
public:
    using Operations = TypeList<JoinRows, FindGains, FindCorrections, SumParameterGradients,
                                UpdateRunningStatistics, Activate<Kind>, Denormalise<Kind>>;
    using Terms = TypeList<Moments, GradientMoments<Kind>>;

    explicit Normalise(Layer layer) : m_layer(std::move(layer)) {}

    void forward(NodePass& pass) const override
    {
        const auto x = pass.input();
        const NormState state = stateIn(pass);
        const auto moments = sharingIn(pass) == Sharing::Nothing ? Scratch<Pair<double>>()
                                                                 : sumOverPixels(pass, Moments{x.get()});
        pass.kernels.forEachValue(pass.shape.perChannel(),
                                  FindGains{sharingIn(pass), moments.data(), pixelsOf(pass.shape),
                                            at(pass.statistics, m_layer.running),
                                            parametersIn(pass.parameters), state});
        pass.kernels.forEachValue(pass.shape, Activate<Kind>{{x.get(), state}, pass.output(true)});
    }

    void backward(NodePass& pass) const override
    {
        const auto x = pass.input();
        const TensorShape perChannel = pass.shape.perChannel();
        const NormState state = stateIn(pass);
        const Activated<Kind> activation{x.get(), state};
        const auto moments = sumOverPixels(pass, GradientMoments<Kind>{activation, pass.byOutput()});
        if (pass.byParameters) {
            pass.kernels.forEachValue({1, 1, 1, perChannel.channels},
                                      SumParameterGradients{moments.data(), perChannel.samples,
                                                            sharingIn(pass) == Sharing::Batch, state,
                                                            parametersIn(pass.byParameters)});
        }
        const auto slope = pass.workspace.take<float>(perChannel.values());
        const auto intercept = pass.workspace.take<float>(perChannel.values());
        pass.kernels.forEachValue(perChannel,
                                  FindCorrections{sharingIn(pass), moments.data(), pixelsOf(pass.shape),
                                                  at(pass.parameters, m_layer.scale), state, slope.data(),
                                                  intercept.data()});
        pass.kernels.forEachValue(
            pass.shape, Denormalise<Kind>{activation, slope.data(), intercept.data(), pass.byOutput()});
        pass.passGradientOn();
    }

    void updateStatistics(NodePass& pass) const override
    {
        if (m_layer.norm == Norm::Batch) {
            pass.kernels.forEachValue({1, 1, 1, pass.shape.channels},
                                      UpdateRunningStatistics{stateIn(pass),
                                                              at(pass.parameters, m_layer.bias),
                                                              static_cast<double>(pass.shape.pixels()),
                                                              pass.statistics + m_layer.running});
        }
    }

private:
    template <class Float>
    static Float* at(Float* values, std::int64_t offset)
    {
        return offset < 0 ? nullptr : values + offset;
    }

    static double pixelsOf(const TensorShape& shape)
    {
        return static_cast<double>(shape.height) * shape.width;
    }

    static NormState stateIn(const NodePass& pass)
    {
        const std::size_t each = pass.shape.perChannel().values();
        float* const values = pass.state(4 * each);
        return {values, values + each, values + 2 * each, values + 3 * each};
    }

    /// In floats along each row, and in doubles across the rows.
    static Scratch<Pair<double>> sumOverPixels(NodePass& pass, AnyOperation term)
    {
        auto sums = pass.workspace.take<Pair<double>>(pass.shape.perChannel().values());
        const auto rows = pass.workspace.take<Pair<float>>(pass.shape.values() / pass.shape.width);
        pass.kernels.sumRows(pass.shape, term, rows.data());
        pass.kernels.forEachValue(pass.shape.perChannel(),
                                  JoinRows{rows.data(), pass.shape.height, sums.data()});
        return sums;
    }

    template <class Float>
    NormParameters<Float> parametersIn(Float* values) const
    {
        return {at(values, m_layer.bias), at(values, m_layer.scale), at(values, m_layer.shift)};
    }

    Sharing sharingIn(const NodePass& pass) const
    {
        if (m_layer.norm == Norm::Batch && pass.isTraining)
            return Sharing::Batch;
        return m_layer.norm == Norm::Group ? Sharing::Group : Sharing::Nothing;
    }

    Layer m_layer;
};

} // namespace astarscope
