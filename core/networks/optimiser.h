#pragma once

#include "core/networks/encoder.h"

namespace astarscope {

/// With PyTorch's default constants.
enum class OptimiserKind : std::uint8_t { RmsProp, Adam };

constexpr Names<2> enumNames(OptimiserKind)
{
    return {"rmsprop", "adam"};
}

/// Gathers a gradient for an encoder, and steps its parameters. The encoder must outlive it.
class Optimiser {
public:
    /// What it remembers, in host memory.
    struct State {
        std::int64_t steps = 0;
        std::vector<float> moments;
    };

    Optimiser(Encoder& encoder, OptimiserKind kind, double rate);

    /// Adds `weight` times a device array laid out as Model::parameters to the gathered gradient.
    void add(const float* gradient, double weight);
    std::vector<float> gathered() const;

    void setRate(double rate) { m_rate = rate; }

    /// Uses up the gathered gradient, which is first scaled down to `largestNorm` if it is longer.
    void step(std::optional<double> largestNorm = {});

    State state() const;
    void restore(const State& state); ///< Throws InputError if it is of another model.

private:
    Encoder& m_encoder;
    OptimiserKind m_kind;
    double m_rate;
    std::int64_t m_steps = 0;
    Buffer<float> m_gathered;
    Buffer<float> m_moments; ///< The gradient's running mean, then its running mean square.
};

} // namespace astarscope
