#include "core/networks/cpu/narrow_convolution.h"

#include "core/base/vectorised.h"
#include "core/memory/workspace.h"
#include "core/networks/cpu/vector.h"
#include "core/networks/cpu/weight_views.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace astarscope::cpu::narrow {
namespace {

constexpr int mostChannels = 48;
/// Twelve sums, three weights and one input fill AVX2's sixteen registers.
constexpr int tileWidth = 12;

/// Cuts channels into blocks of `size`. The last overlaps the one before it, so that it needs no padding.
struct Blocks {
    int channels;
    int size;

    int count() const { return (channels + size - 1) / size; }
    int firstOf(int block) const { return std::max(0, std::min(block * size, channels - size)); }
};

/// The three rows around one of the output's, from the column left of a tile. Null beyond the map.
using TileRows = std::array<const float*, 3>;

/// Stores no more lanes than there are channels.
ASTARSCOPE_SHARED void storeLanes(const Vector& sum, int channels, float* output)
{
    if (channels >= lanes)
        vectorAt(output) = sum;
    else if (channels == 1)
        *output = sum[0];
    else
        std::memcpy(output, &sum, channels * sizeof(float));
}

/// `filter` is one block's, shaped (3 rows, channels, 3 columns, lanes).
ASTARSCOPE_SHARED void convolveTile(const TileRows& rows, int channels, const float* filter, float* output,
                                    int outChannels, int width)
{
    Vector sums[tileWidth] = {}; // NOLINT(modernize-avoid-c-arrays): a template would drop the attributes.
    for (int dy = 0; dy < 3; ++dy) {
        for (int channel = 0; rows[dy] && channel < channels; ++channel) {
            const float* const taps = filter + (dy * channels + channel) * 3 * lanes;
            const Vector left = vectorAt(taps);
            const Vector middle = vectorAt(taps + lanes);
            const Vector right = vectorAt(taps + 2 * lanes);
#pragma GCC unroll 14
            for (int x = 0; x < tileWidth + 2; ++x) {
                const float value = rows[dy][x * static_cast<std::ptrdiff_t>(channels) + channel];
                if (x < tileWidth)
                    sums[x] += value * left;
                if (x >= 1 && x <= tileWidth)
                    sums[x - 1] += value * middle;
                if (x >= 2)
                    sums[x - 2] += value * right;
            }
        }
    }
#pragma GCC unroll 12
    for (int x = 0; x < tileWidth; ++x) {
        if (x < width)
            storeLanes(Vector(sums[x]), outChannels, output + x * outChannels);
    }
}

/// `Channels` is the input's, or 0 for any number. Where it is known, addresses need no registers.
template <int Channels>
ASTARSCOPE_VECTORISED_TEMPLATE void convolveRow(const Convolution convolution, const float* input,
                                                const float* filters, float* output, int sample, int y)
{
    const TensorShape& shape = convolution.input;
    const int channels = Channels > 0 ? Channels : shape.channels;
    const Blocks blocks{convolution.outChannels, lanes};
    std::array<std::array<float, (tileWidth + 2) * mostChannels>, 3> padded;
    for (int x = 0; x < shape.width; x += tileWidth) {
        const int first = std::max(x - 1, 0);
        const int count = std::min(x + tileWidth + 1, shape.width) - first;
        TileRows rows{};
        for (int dy = y == 0 ? 1 : 0; dy < 3 && y + dy - 1 < shape.height; ++dy) {
            rows[dy] = input + shape.indexOf({sample, y + dy - 1, first, 0});
            if (count < tileWidth + 2) {
                std::fill_n(padded[dy].begin(), (tileWidth + 2) * channels, 0.0F);
                std::copy_n(rows[dy], count * channels, padded[dy].begin() + (first - x + 1) * channels);
                rows[dy] = padded[dy].data();
            }
        }
        for (int block = 0; block < blocks.count(); ++block) {
            convolveTile(rows, channels, filters + block * 9 * channels * lanes,
                         output + convolution.output().indexOf({sample, y, x, blocks.firstOf(block)}),
                         convolution.outChannels, shape.width - x);
        }
    }
}

/// `weightOf(out, in, tap)` gives the weights.
template <class WeightOf>
void convolveWith(const Convolution& convolution, const float* input, WeightOf weightOf, float* output,
                  Workspace& workspace)
{
    const TensorShape& shape = convolution.input;
    const Blocks blocks{convolution.outChannels, lanes};
    const int count = blocks.count() * 9 * shape.channels * lanes;
    const Scratch<float> filters = workspace.take<float>(count);
    if (workspace.isRehearsal())
        return;
    for (int index = 0; index < count; ++index) {
        const int line = index / (3 * lanes); // A block's row and channel.
        const int out = blocks.firstOf(line / (3 * shape.channels)) + index % lanes;
        const int tap = line / shape.channels % 3 * 3 + index / lanes % 3;
        filters.data()[index] = out < convolution.outChannels ? weightOf(out, line % shape.channels, tap) : 0;
    }

    const auto row = shape.channels == 8    ? convolveRow<8>
                     : shape.channels == 12 ? convolveRow<12>
                     : shape.channels == 16 ? convolveRow<16>
                     : shape.channels == 20 ? convolveRow<20>
                     : shape.channels == 28 ? convolveRow<28>
                                            : convolveRow<0>;
#pragma omp parallel for schedule(dynamic, 25)
    for (int index = 0; index < shape.samples * shape.height; ++index)
        row(convolution, input, filters.data(), output, index / shape.height, index % shape.height);
}

/// A last layer has one output channel, so its vectors must run along the input's.
bool isReduction(const Convolution& convolution)
{
    return convolution.outChannels == 1 && convolution.input.channels % lanes == 0;
}

/// `filter` is shaped (3 rows, 3 columns, channels).
ASTARSCOPE_VECTORISED void reduceRow(const TensorShape shape, const float* input, const float* filter,
                                     float* output, int sample, int y)
{
    const auto store = [&](int x, const Vector& sum) __attribute__((always_inline))
    {
        output[x] = ((sum[0] + sum[4]) + (sum[2] + sum[6])) + ((sum[1] + sum[5]) + (sum[3] + sum[7]));
    };
    // Each column of the input adds to the outputs before it, at it and after it.
    Vector before{};
    Vector here{};
    for (int x = 0; x < shape.width; ++x) {
        Vector after{};
        for (int dy = y == 0 ? 1 : 0; dy < 3 && y + dy - 1 < shape.height; ++dy) {
            const float* const pixel = input + shape.indexOf({sample, y + dy - 1, x, 0});
            const float* const taps = filter + dy * 3 * shape.channels;
            for (int channel = 0; channel < shape.channels; channel += lanes) {
                const Vector value = vectorAt(pixel + channel);
                after += value * vectorAt(taps + channel);
                here += value * vectorAt(taps + shape.channels + channel);
                before += value * vectorAt(taps + 2 * shape.channels + channel);
            }
        }
        if (x > 0)
            store(x - 1, before);
        before = here;
        here = after;
    }
    store(shape.width - 1, before);
}

void reduce(const Convolution& convolution, const float* input, const float* weights, float* output,
            Workspace& workspace)
{
    const TensorShape& shape = convolution.input;
    const Scratch<float> filter = workspace.take<float>(9 * shape.channels);
    if (workspace.isRehearsal())
        return;
    for (int index = 0; index < 9 * shape.channels; ++index)
        filter.data()[index] =
            weights[convolution.indexOf(0, index % shape.channels, index / shape.channels)];
#pragma omp parallel for schedule(dynamic, 25)
    for (int row = 0; row < shape.samples * shape.height; ++row)
        reduceRow(shape, input, filter.data(), output + std::ptrdiff_t{row} * shape.width, row / shape.height,
                  row % shape.height);
}

/// Two tensors of one size, whose products at each of the nine offsets are to be summed.
struct Correlation {
    TensorShape shape; ///< Of `scalars`.
    const float* scalars;
    const float* vectors;
    int vectorChannels; ///< At least `lanes`.

    Blocks scalarBlocks() const { return {shape.channels, shape.channels < 4 ? 1 : 4}; }
    Blocks vectorBlocks() const { return {vectorChannels, lanes}; }
    /// Sums are shaped (3 rows, vector blocks, scalar blocks, channels in one, 3 columns, lanes).
    int sumsPerRow() const
    {
        return vectorBlocks().count() * scalarBlocks().count() * scalarBlocks().size * 3 * lanes;
    }

    int indexOf(int scalarChannel, int vectorChannel, int tap) const
    {
        const Blocks scalar = scalarBlocks();
        const int block = vectorChannel / lanes * scalar.count() + scalarChannel / scalar.size;
        const int line = block * scalar.size + scalarChannel - scalar.firstOf(scalarChannel / scalar.size);
        return tap / 3 * sumsPerRow() + (line * 3 + tap % 3) * lanes + vectorChannel -
               vectorBlocks().firstOf(vectorChannel / lanes);
    }
};

/// Adds scalars[x + column - 1] * vectors[x] along one row of each, for one block of each.
template <int Size>
ASTARSCOPE_SHARED void correlateRow(const Correlation& pair, const float* scalars, const float* vectors,
                                    float* totals)
{
    Vector sums[Size][3] = {}; // NOLINT(modernize-avoid-c-arrays)
    Vector before{};
    Vector here = vectorAt(vectors);
    const auto add = [&](const Vector& after) __attribute__((always_inline))
    {
#pragma GCC unroll 4
        for (int channel = 0; channel < Size; ++channel) {
            sums[channel][0] += scalars[channel] * after; // NOLINT(modernize-avoid-c-arrays): the capture.
            sums[channel][1] += scalars[channel] * here;
            sums[channel][2] += scalars[channel] * before;
        }
        before = here;
        here = after;
    };
#pragma GCC unroll 3
    for (int x = 1; x < pair.shape.width; ++x, scalars += pair.shape.channels) {
        vectors += pair.vectorChannels;
        add(Vector(vectorAt(vectors)));
    }
    add(Vector{});
#pragma GCC unroll 12
    for (int index = 0; index < 3 * Size; ++index)
        vectorAt(totals + index * lanes) += sums[index / 3][index % 3];
}

template <int Size>
ASTARSCOPE_VECTORISED_TEMPLATE void correlateBand(const Correlation pair, int sample, int firstRow,
                                                  int endRow, float* sums)
{
    const TensorShape vectorShape = pair.shape.withChannels(pair.vectorChannels);
    std::fill_n(sums, 3 * pair.sumsPerRow(), 0.0F);
    for (int y = firstRow; y < endRow; ++y) {
        for (int dy = y == 0 ? 1 : 0; dy < 3 && y + dy - 1 < pair.shape.height; ++dy) {
            float* totals = sums + dy * pair.sumsPerRow();
            for (int vector = 0; vector < pair.vectorBlocks().count(); ++vector) {
                for (int scalar = 0; scalar < pair.scalarBlocks().count();
                     ++scalar, totals += Size * 3 * lanes) {
                    correlateRow<Size>(
                        pair,
                        pair.scalars +
                            pair.shape.indexOf({sample, y + dy - 1, 0, pair.scalarBlocks().firstOf(scalar)}),
                        pair.vectors +
                            vectorShape.indexOf({sample, y, 0, pair.vectorBlocks().firstOf(vector)}),
                        totals);
                }
            }
        }
    }
}

} // namespace

bool suits(const Convolution& convolution)
{
    const auto [fewer, more] = std::minmax(convolution.input.channels, convolution.outChannels);
    return convolution.side == 3 &&
           (isReduction(convolution) || (fewer <= 16 && more >= lanes && more <= mostChannels));
}

void convolve(const Convolution& convolution, const float* input, const float* weights, float* output,
              Workspace& workspace)
{
    if (isReduction(convolution))
        return reduce(convolution, input, weights, output, workspace);
    convolveWith(convolution, input, weightsOf(convolution, weights), output, workspace);
}

void findInputGradient(const Convolution& convolution, const float* byOutput, const float* weights,
                       float* byInput, Workspace& workspace)
{
    convolveWith(convolution.reversed(), byOutput, flippedWeightsOf(convolution, weights), byInput,
                 workspace);
}

void findWeightGradient(const Convolution& convolution, const float* input, const float* byOutput,
                        float* byWeights, Workspace& workspace)
{
    // Either tensor can supply the vectors, so take the one that wastes fewer lanes.
    const int ins = convolution.input.channels;
    const int outs = convolution.outChannels;
    const bool isSwapped = outs < lanes || (ins >= lanes && Blocks{ins, lanes}.count() * outs <
                                                                Blocks{outs, lanes}.count() * ins);
    const Correlation pair = isSwapped ? Correlation{convolution.output(), byOutput, input, ins}
                                       : Correlation{convolution.input, input, byOutput, outs};

    constexpr int bandHeight = 25;
    const int height = pair.shape.height;
    const int bandsInMap = (height + bandHeight - 1) / bandHeight;
    const int bands = pair.shape.samples * bandsInMap;
    const std::size_t sumsPerBand = 3 * pair.sumsPerRow();
    const Scratch<float> sums = workspace.take<float>(bands * sumsPerBand);
    if (workspace.isRehearsal())
        return;
    const auto correlate = pair.scalarBlocks().size == 1 ? correlateBand<1> : correlateBand<4>;
#pragma omp parallel for schedule(dynamic)
    for (int band = 0; band < bands; ++band) {
        const int firstRow = band % bandsInMap * bandHeight;
        correlate(pair, band / bandsInMap, firstRow, std::min(firstRow + bandHeight, height),
                  sums.data() + band * sumsPerBand);
    }

    for (int weight = 0; weight < outs * ins * 9; ++weight) {
        const int out = weight / 9 / ins;
        const int in = weight / 9 % ins;
        const int index =
            isSwapped ? pair.indexOf(out, in, 8 - weight % 9) : pair.indexOf(in, out, weight % 9);
        double total = 0;
        for (int band = 0; band < bands; ++band)
            total += sums.data()[band * sumsPerBand + index];
        byWeights[weight] = static_cast<float>(total);
    }
}

} // namespace astarscope::cpu::narrow
