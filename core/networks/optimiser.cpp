#include "core/networks/optimiser.h"

#include "core/base/errors.h"
#include "core/networks/kernels.h"
#include "core/networks/optimiser_steps.h"

#include <numeric>

namespace astarscope {
namespace {

double normOf(const std::vector<float>& values)
{
    return std::sqrt(std::accumulate(values.begin(), values.end(), 0.0,
                                     [](double sum, double value) { return sum + value * value; }));
}

} // namespace

Optimiser::Optimiser(Encoder& encoder, OptimiserKind kind, double rate)
    : m_encoder(encoder),
      m_kind(kind),
      m_rate(rate),
      m_gathered(encoder.m_allocator, encoder.parameterCount(), Owner::Optimiser),
      m_moments(encoder.m_allocator, 2 * encoder.parameterCount(), Owner::Optimiser)
{
    encoder.m_device.fill(m_gathered.data(), 0, m_gathered.bytes());
    encoder.m_device.fill(m_moments.data(), 0, m_moments.bytes());
}

void Optimiser::add(const float* gradient, double weight)
{
    m_encoder.m_kernels->forEachValue({.channels = static_cast<int>(m_gathered.size())},
                                      AddScaled{gradient, static_cast<float>(weight), m_gathered.data()});
}

std::vector<float> Optimiser::gathered() const
{
    return toHost(m_encoder.m_device, m_gathered);
}

void Optimiser::step(std::optional<double> largestNorm)
{
    const double scale = largestNorm ? std::min(1.0, *largestNorm / normOf(gathered())) : 1;
    ++m_steps;
    const bool isAdam = m_kind == OptimiserKind::Adam;
    const double meanDecay = isAdam ? 0.9 : 0;
    const double squareDecay = isAdam ? 0.999 : 0.99;
    const auto corrected = [&](double decay) { return isAdam ? 1 / (1 - std::pow(decay, m_steps)) : 1; };
    m_encoder.m_kernels->forEachValue(
        {.channels = static_cast<int>(m_gathered.size())},
        AdaptiveStep{m_gathered.data(), static_cast<float>(scale), m_moments.data(),
                     m_moments.data() + m_gathered.size(), m_encoder.m_parameters.data(),
                     static_cast<float>(meanDecay), static_cast<float>(squareDecay),
                     static_cast<float>(m_rate * corrected(meanDecay)),
                     static_cast<float>(std::sqrt(corrected(squareDecay)))});
    m_encoder.m_device.fill(m_gathered.data(), 0, m_gathered.bytes());
}

Optimiser::State Optimiser::state() const
{
    return {m_steps, toHost(m_encoder.m_device, m_moments)};
}

void Optimiser::restore(const State& state)
{
    if (state.moments.size() != m_moments.size())
        throw InputError("the optimiser's state is that of another model");
    m_steps = state.steps;
    m_encoder.m_device.upload(m_moments.data(), state.moments.data(), m_moments.bytes());
}

} // namespace astarscope
