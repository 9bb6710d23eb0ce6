#include "core/search/cpu/dense.h"

#include "core/base/vectorised.h"

#include <algorithm>
#include <array>
#include <bit>

namespace astarscope::cpu {
namespace {

/// Few cells are open, so most runs of this many need only one vectorised look.
constexpr std::size_t runLength = 32;

/// Sums keep this many partial sums whatever the vector width, so that every processor rounds alike.
constexpr std::size_t lanes = 8;

/// Calls `body(first, count)` for each run. All but the last have a count that the compiler can see.
template <class Body>
ASTARSCOPE_SHARED void forEachRun(std::size_t cells, Body body)
{
    const std::size_t wholeRuns = cells / runLength * runLength;
    for (std::size_t first = 0; first < wholeRuns; first += runLength)
        body(first, std::integral_constant<std::size_t, runLength>{});
    body(wholeRuns, cells - wholeRuns);
}

/// Whether any of the values differs from `usual` in its bits.
template <class Bits, class T>
ASTARSCOPE_SHARED bool anyDiffers(const T* values, std::size_t count, Bits usual)
{
    Bits difference = 0;
#pragma omp simd reduction(| : difference)
    for (std::size_t i = 0; i < count; ++i)
        difference |= std::bit_cast<Bits>(values[i]) ^ usual;
    return difference != 0;
}

/// exp(x) for x <= 0, to about 2e-7, without the library call that would stop vectorisation.
ASTARSCOPE_SHARED float expOfNegative(float x)
{
    constexpr float underflow = -87;
    constexpr float log2OfE = 1.44269504F;
    constexpr float ln2Leading = 0.693359375F; // Short, so that its product with the power is exact.
    constexpr float ln2Rest = -2.12194440e-4F;

    const float bounded = x > underflow ? x : underflow;
    const auto power = static_cast<std::int32_t>(bounded * log2OfE - 0.5F);
    const float rest = bounded - static_cast<float>(power) * ln2Leading - static_cast<float>(power) * ln2Rest;
    float series = 1.0F / 720;
    for (const float coefficient : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F})
        series = series * rest + coefficient;
    return series * std::bit_cast<float>(x > underflow ? (power + 127) << 23 : 0);
}

} // namespace

ASTARSCOPE_VECTORISED std::int32_t lowestCell(std::span<const Key> keys)
{
    constexpr std::size_t stretch = 512;
    Key lowest = noKey;
    std::size_t lowestStretch = 0;
    for (std::size_t first = 0; first < keys.size(); first += stretch) {
        const std::size_t end = std::min(first + stretch, keys.size());
        Key least = noKey;
#pragma omp simd reduction(min : least)
        for (std::size_t i = first; i < end; ++i)
            least = keys[i] < least ? keys[i] : least;
        if (least < lowest) {
            lowest = least;
            lowestStretch = first;
        }
    }
    return static_cast<std::int32_t>(std::find(keys.begin() + lowestStretch, keys.end(), lowest) -
                                     keys.begin());
}

ASTARSCOPE_VECTORISED void writeWeights(std::span<const Key> keys, Key lowest, double temperature,
                                        float* weights)
{
    const double lowestF = valueOf(lowest);
    const double perTemperature = 1 / temperature;
    forEachRun(
        keys.size(), [&](std::size_t first, auto count) __attribute__((always_inline)) {
            const Key* const runKeys = keys.data() + first;
            float* const runWeights = weights + first;
            if (!anyDiffers(runKeys, count, noKey)) {
                std::fill_n(runWeights, std::size_t{count}, 0.0F);
                return;
            }
            for (std::size_t i = 0; i < count; ++i)
                runWeights[i] = expOfNegative(
                    static_cast<float>((lowestF - std::bit_cast<double>(runKeys[i])) * perTemperature));
        });
}

ASTARSCOPE_VECTORISED void accumulateFrame(std::span<const float> weights, const float* upstream,
                                           std::int32_t mutedCell, double repeats, double* sums)
{
    const auto forEachWeightedRun = [&](auto body) __attribute__((always_inline))
    {
        forEachRun(
            weights.size(), [&](std::size_t first, auto count) __attribute__((always_inline)) {
                if (!anyDiffers(weights.data() + first, count, 0U))
                    return;
                std::array<float, runLength> runWeights{};
                std::array<float, runLength> pulls{};
                std::copy_n(weights.data() + first, std::size_t{count}, runWeights.begin());
                std::copy_n(upstream + first, std::size_t{count}, pulls.begin());
                if (mutedCell - first < count)
                    pulls[mutedCell - first] = 0;
                body(first, count, runWeights, pulls);
            });
    };

    std::array<double, lanes> weightLanes{};
    std::array<double, lanes> pullLanes{};
    forEachWeightedRun([&](std::size_t, auto, const auto& runWeights,
                           const auto& pulls) __attribute__((always_inline)) {
        for (std::size_t i = 0; i < runLength; i += lanes) {
#pragma omp simd
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                weightLanes[lane] += runWeights[i + lane];
                pullLanes[lane] += static_cast<double>(runWeights[i + lane]) * pulls[i + lane];
            }
        }
    });
    double weight = 0;
    double weightedPull = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        weight += weightLanes[lane];
        weightedPull += pullLanes[lane];
    }

    const double share = repeats / weight;
    const double meanPull = weightedPull / weight;
    forEachWeightedRun([&](std::size_t first, auto count, const auto& runWeights, const auto& pulls)
                           __attribute__((always_inline)) {
                               for (std::size_t i = 0; i < count; ++i)
                                   sums[first + i] += share * runWeights[i] * (pulls[i] - meanPull);
                           });
}

} // namespace astarscope::cpu
