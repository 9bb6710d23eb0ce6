#include "core/networks/cpu/value_kernels.h"

#include "core/base/vectorised.h"
#include "core/networks/layers/all_layers.h"

#include <algorithm>
#include <array>

namespace astarscope::cpu {
namespace {

/// Calls `body(sample, y)` for every row, on OpenMP's threads because oneDNN keeps those awake anyway.
template <class Body>
void forEachRow(const TensorShape& shape, Body body)
{
    [[maybe_unused]] constexpr std::size_t worthSharing = 4096; // Unused in a build without OpenMP.
    const std::int64_t rows = std::int64_t{shape.samples} * shape.height;
#pragma omp parallel for schedule(static) if (shape.values() >= worthSharing)
    for (std::int64_t row = 0; row < rows; ++row)
        body(static_cast<int>(row / shape.height), static_cast<int>(row % shape.height));
}

/// Calls `body(channels)`, with a constant for the narrow tensors that hold most of a unet's values: a loop
/// of unknown length costs more to enter than eight values do to compute.
template <class Body>
ASTARSCOPE_SHARED void withKnownWidth(int channels, Body body)
{
    if (channels == 8)
        body(std::integral_constant<int, 8>{});
    else if (channels == 12)
        body(std::integral_constant<int, 12>{});
    else
        body(channels);
}

// These two take copies, which the compiler can tell are not changed by the stores.

template <class Operation>
ASTARSCOPE_VECTORISED_TEMPLATE void runRow(const TensorShape shape, const Operation operation, int sample,
                                           int y)
{
    withKnownWidth(
        shape.channels, [&](auto channels) __attribute__((always_inline)) {
            const int count = channels;
            for (int x = 0; x < shape.width; ++x) {
#pragma GCC ivdep
#pragma GCC unroll 1
                for (int channel = 0; channel < count; ++channel)
                    operation(shape.withChannels(count), {sample, y, x, channel});
            }
        });
}

template <class Term>
ASTARSCOPE_VECTORISED_TEMPLATE void sumRow(const TensorShape shape, const Term term, int sample, int y,
                                           Pair<float>* sums)
{
    constexpr int stretch = 256;
    for (int first = 0; first < shape.channels; first += stretch) {
        withKnownWidth(
            std::min(stretch, shape.channels - first), [&](auto channels) __attribute__((always_inline)) {
                const int count = channels;
                std::array<float, stretch> firsts{};
                std::array<float, stretch> seconds{};
                for (int x = 0; x < shape.width; ++x) {
#pragma GCC ivdep
#pragma GCC unroll 1
                    for (int i = 0; i < count; ++i) {
                        const auto [a, b] = term(shape, {sample, y, x, first + i});
                        firsts[i] += a;
                        seconds[i] += b;
                    }
                }
                for (int i = 0; i < count; ++i)
                    sums[first + i] = {firsts[i], seconds[i]};
            });
    }
}

} // namespace

void ValueKernels::forEachValue(const TensorShape& shape, AnyOperation operation)
{
    operation.visit(AllLayers::Operations(), [&](const auto& chosen) {
        forEachRow(shape, [&](int sample, int y) { runRow(shape, chosen, sample, y); });
    });
}

void ValueKernels::sumRows(const TensorShape& shape, AnyOperation term, Pair<float>* sums)
{
    const TensorShape rows{shape.samples, shape.height, 1, shape.channels};
    const auto sumEach = [&](const auto& chosen) {
        forEachRow(shape, [&](int sample, int y) {
            sumRow(shape, chosen, sample, y, sums + rows.indexOf({sample, y, 0, 0}));
        });
    };
    term.visit(AllLayers::Terms(), sumEach);
}

} // namespace astarscope::cpu
