#include "core/networks/cpu/value_kernels.h"

#include "core/base/vectorised.h"

#include <algorithm>
#include <array>

namespace astarscope::cpu {
namespace {

/// Calls `body(sample, y)` for every row, on OpenMP's threads because oneDNN keeps those awake anyway.
template <class Body>
void forEachRow(const TensorShape& shape, Body body)
{
    constexpr std::size_t worthSharing = 4096;
    const std::int64_t rows = std::int64_t{shape.samples} * shape.height;
#pragma omp parallel for schedule(static) if (shape.values() >= worthSharing)
    for (std::int64_t row = 0; row < rows; ++row)
        body(static_cast<int>(row / shape.height), static_cast<int>(row % shape.height));
}

// These two take copies, which the compiler can tell are not changed by the stores.

template <class Operation>
ASTARSCOPE_VECTORISED void runRow(const TensorShape shape, const Operation operation, int sample, int y)
{
    for (int x = 0; x < shape.width; ++x) {
#pragma omp simd
        for (int channel = 0; channel < shape.channels; ++channel)
            operation(shape, {sample, y, x, channel});
    }
}

template <class Term>
ASTARSCOPE_VECTORISED void sumRow(const TensorShape shape, const Term term, int sample, int y,
                                  Pair<float>* sums)
{
    constexpr int stretch = 256;
    for (int first = 0; first < shape.channels; first += stretch) {
        const int count = std::min(stretch, shape.channels - first);
        std::array<float, stretch> firsts{};
        std::array<float, stretch> seconds{};
        for (int x = 0; x < shape.width; ++x) {
#pragma omp simd
            for (int i = 0; i < count; ++i) {
                const auto [a, b] = term(shape, {sample, y, x, first + i});
                firsts[i] += a;
                seconds[i] += b;
            }
        }
        for (int i = 0; i < count; ++i)
            sums[first + i] = {firsts[i], seconds[i]};
    }
}

} // namespace

void ValueKernels::forEachValue(const TensorShape& shape, const ValueOperation& operation)
{
    std::visit(
        [&](const auto& chosen) {
            forEachRow(shape, [&](int sample, int y) { runRow(shape, chosen, sample, y); });
        },
        operation);
}

void ValueKernels::sumRows(const TensorShape& shape, const SummedTerm& term, Pair<float>* sums)
{
    const TensorShape rows{shape.samples, shape.height, 1, shape.channels};
    const auto sumEach = [&](const auto& chosen) {
        forEachRow(shape, [&](int sample, int y) {
            sumRow(shape, chosen, sample, y, sums + rows.indexOf({sample, y, 0, 0}));
        });
    };
    std::visit(sumEach, term);
}

} // namespace astarscope::cpu
