#pragma once

#include "core/networks/tensor.h"

// Batch norm, group norm and a plain bias differ only in which samples and channels share their statistics.
// All three become activation(x * gain + offset), with a gain and an offset for each sample and channel.

namespace astarscope {

constexpr double normEpsilon = 1e-5;

/// The samples and channels whose statistics are taken together.
enum class Sharing { Nothing, Batch, Group };

/// One layer's parameters, or their gradients. Null where the layer has none.
template <class Float>
struct NormParameters {
    Float* bias;
    Float* scale;
    Float* shift;
};

/// Arrays with a value for each sample and channel. The mean is of the convolution without its bias.
struct NormState {
    float* mean;
    float* variance;
    float* gain;
    float* offset;

    ASTARSCOPE_SHARED double perDeviation(std::size_t index) const
    {
        return 1 / sqrt(variance[index] + normEpsilon);
    }
};

/// The backward pass works this out again from x, which it reads anyway: memory is slower than arithmetic.
template <Activation Kind>
struct Activated {
    const float* x;
    NormState state;

    ASTARSCOPE_SHARED float valueAt(const TensorShape& shape, const Place& at) const
    {
        const float z =
            x[shape.indexOf(at)] * state.gain[shape.channelOf(at)] + state.offset[shape.channelOf(at)];
        if (Kind == Activation::Sigmoid)
            return 1 / (1 + expf(-z));
        return Kind == Activation::Relu && z < 0 ? 0 : z; // A NaN gets through.
    }

    ASTARSCOPE_SHARED float slopeAt(const TensorShape& shape, const Place& at) const
    {
        const float value = valueAt(shape, at);
        if (Kind == Activation::Sigmoid)
            return value * (1 - value);
        return Kind == Activation::None || value > 0 ? 1.0F : 0.0F;
    }
};

/// The mean, over all that shares statistics with `at`, of sums that were each weighted by their channel's
/// `weights`, unless that is null.
ASTARSCOPE_SHARED Pair<double> sharedMean(const Pair<double>* sums, const TensorShape& shape, const Place& at,
                                          Sharing sharing, double pixels, const float* weights)
{
    const bool isBatch = sharing == Sharing::Batch;
    const int members = isBatch ? shape.samples : shape.channels / normGroups;
    Pair<double> total{0, 0};
    for (int member = 0; member < members; ++member) {
        const Place other{isBatch ? member : at.sample, 0, 0,
                          isBatch ? at.channel : at.channel / members * members + member};
        const double weight = weights ? weights[other.channel] : 1;
        total.first += weight * sums[shape.channelOf(other)].first;
        total.second += weight * sums[shape.channelOf(other)].second;
    }
    return {total.first / (pixels * members), total.second / (pixels * members)};
}

// Terms to sum over each sample's pixels.

struct Moments {
    const float* x;

    ASTARSCOPE_SHARED Pair<float> operator()(const TensorShape& shape, const Place& at) const
    {
        const float value = x[shape.indexOf(at)];
        return {value, value * value};
    }
};

/// The gradient by the activation's argument, and that times the centred x.
template <Activation Kind>
struct GradientMoments {
    Activated<Kind> activation;
    const float* gradient; ///< By the activation.

    ASTARSCOPE_SHARED Pair<float> operator()(const TensorShape& shape, const Place& at) const
    {
        const float pull = gradient[shape.indexOf(at)] * activation.slopeAt(shape, at);
        return {pull, pull * (activation.x[shape.indexOf(at)] - activation.state.mean[shape.channelOf(at)])};
    }
};

// Operations over a value for each sample and channel.

/// Joins the sums of a sample's rows.
struct JoinRows {
    const Pair<float>* rows;
    int height;
    Pair<double>* sums;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        Pair<double> total{0, 0};
        for (int y = 0; y < height; ++y) {
            const Pair<float> row = rows[TensorShape{shape.samples, height, 1, shape.channels}.indexOf(
                {at.sample, y, 0, at.channel})];
            total = {total.first + row.first, total.second + row.second};
        }
        sums[shape.channelOf(at)] = total;
    }
};

struct FindGains {
    Sharing sharing;
    const Pair<double>* moments; ///< Unused if nothing is shared.
    double pixels;
    const float* running; ///< Batch norm's means and variances, to use when nothing is shared; or null.
    NormParameters<const float> parameters;
    NormState state;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const std::size_t index = shape.channelOf(at);
        double mean = parameters.bias ? -parameters.bias[at.channel] : 0;
        double variance = 1 - normEpsilon;
        if (sharing != Sharing::Nothing) {
            const Pair<double> means = sharedMean(moments, shape, at, sharing, pixels, nullptr);
            mean = means.first;
            variance = fmax(means.second - mean * mean, 0.0);
        } else if (running) {
            mean += running[at.channel];
            variance = running[shape.channels + at.channel];
        }
        const double gain =
            (parameters.scale ? parameters.scale[at.channel] : 1) / sqrt(variance + normEpsilon);
        state.mean[index] = static_cast<float>(mean);
        state.variance[index] = static_cast<float>(variance);
        state.gain[index] = static_cast<float>(gain);
        state.offset[index] =
            static_cast<float>((parameters.shift ? parameters.shift[at.channel] : 0) - mean * gain);
    }
};

/// How the statistics' own dependence on x adds slope * x + intercept to its gradient.
struct FindCorrections {
    Sharing sharing;
    const Pair<double>* moments;
    double pixels;
    const float* scale;
    NormState state;
    float* slope;
    float* intercept;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const std::size_t index = shape.channelOf(at);
        const Pair<double> means = sharing == Sharing::Nothing
                                       ? Pair<double>{0, 0}
                                       : sharedMean(moments, shape, at, sharing, pixels, scale);
        const double perDeviation = state.perDeviation(index);
        const double perX = -means.second * perDeviation * perDeviation * perDeviation;
        slope[index] = static_cast<float>(perX);
        intercept[index] = static_cast<float>(-means.first * perDeviation - perX * state.mean[index]);
    }
};

// Operations over one sample's channels.

struct SumParameterGradients {
    const Pair<double>* moments;
    int samples;
    bool isBiasNormalisedAway;
    NormState state;
    NormParameters<float> gradients;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        double byBias = 0;
        double byScale = 0;
        double byShift = 0;
        for (int sample = 0; sample < samples; ++sample) {
            const std::size_t index = shape.channelOf({sample, 0, 0, at.channel});
            byBias += isBiasNormalisedAway ? 0 : moments[index].first * state.gain[index];
            byScale += moments[index].second * state.perDeviation(index);
            byShift += moments[index].first;
        }
        if (gradients.bias)
            gradients.bias[at.channel] = static_cast<float>(byBias);
        if (gradients.scale) {
            gradients.scale[at.channel] = static_cast<float>(byScale);
            gradients.shift[at.channel] = static_cast<float>(byShift);
        }
    }
};

struct UpdateRunningStatistics {
    NormState state;
    const float* bias; ///< Or null.
    double count;      ///< Of the values behind each statistic.
    float* running;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        constexpr float momentum = 0.1F;
        const auto unbiased = static_cast<float>(state.variance[at.channel] * count / fmax(count - 1, 1.0));
        const float mean = state.mean[at.channel] + (bias ? bias[at.channel] : 0);
        running[at.channel] += momentum * (mean - running[at.channel]);
        running[shape.channels + at.channel] += momentum * (unbiased - running[shape.channels + at.channel]);
    }
};

// Operations over every value.

template <Activation Kind>
struct Activate {
    Activated<Kind> activation;
    float* y;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        y[shape.indexOf(at)] = activation.valueAt(shape, at);
    }
};

/// Turns the gradient by the activation into that by x.
template <Activation Kind>
struct Denormalise {
    Activated<Kind> activation;
    const float* slope;
    const float* intercept;
    float* gradient;

    ASTARSCOPE_SHARED void operator()(const TensorShape& shape, const Place& at) const
    {
        const std::size_t index = shape.indexOf(at);
        const std::size_t channel = shape.channelOf(at);
        const float pull = gradient[index] * activation.slopeAt(shape, at);
        gradient[index] = activation.state.gain[channel] * pull +
                          (slope[channel] * activation.x[index] + intercept[channel]);
    }
};

} // namespace astarscope
