// 3x3 convolutions over tiles in shared memory. A block takes a tile of pixels and eight channels at a time.
// Each warp looks after four of the tile's rows, so a block with fewer warps goes over the tile in several
// rounds.

#include "core/device/cuda/collectives.cuh"
#include "core/device/cuda/cuda_device.h"
#include "core/memory/workspace.h"
#include "core/networks/cuda/launches.h"

#include <algorithm>

// NOLINTBEGIN(*-c-arrays): device code cannot call the members of std::array.
namespace astarscope::cuda {
namespace {

constexpr int group = 8; ///< Channels; one sector of global memory.
constexpr int rowsPerWarp = 4;
constexpr int blockThreads = 128;
constexpr int tileWidth = warpLanes;
constexpr int tileHeight = rowsPerWarp * blockThreads / warpLanes;

// The input's tile has a border, and is stored as (channel, row, column). The strides put eight channels of
// four columns, or of four rows, into 32 different banks.
constexpr int rowStride = tileWidth + 3;
constexpr int channelStride = 644;
constexpr int inputValues = group * channelStride;
static_assert(channelStride >= (tileHeight + 2) * rowStride && channelStride % warpLanes == 4);

constexpr int taps = 9;
constexpr int sumsPerThread = taps * group;
constexpr int gradientValues = tileHeight * tileWidth * group;
static_assert(blockThreads * sumsPerThread <= inputValues + gradientValues);

constexpr int groupsOf(int channels)
{
    return (channels + group - 1) / group;
}

/// The rows of a tile that a block's warps have in hand.
struct Strip {
    int sample;
    int top;
    int left;
};

struct Tiling {
    int across;
    int down;

    explicit Tiling(const TensorShape& shape)
        : across((shape.width + tileWidth - 1) / tileWidth),
          down((shape.height + tileHeight - 1) / tileHeight)
    {
    }

    /// Every thread of the block calls `visit(strip)` for the same strips.
    template <class Visitor>
    __device__ void forEachStrip(int tile, int height, Visitor visit) const
    {
        const int top = tile / across % down * tileHeight;
        for (int row = top; row < top + tileHeight && row < height; row += stripHeight())
            visit(Strip{tile / across / down, row, tile % across * tileWidth});
    }

    /// A block of three warps uses two, so that the strips fill the tile.
    static __device__ int stripHeight()
    {
        return blockDim.x == 3 * warpLanes ? 2 * rowsPerWarp
                                           : static_cast<int>(blockDim.x) / warpLanes * rowsPerWarp;
    }
};

/// Copies a group of channels of a strip, and `Border` pixels around it. Zeros stand for all that is off the
/// tensor.
template <int Border, int ChannelStride, int RowStride, int ColumnStride>
__device__ void stage(const float* __restrict__ tensor, const TensorShape& shape, const Strip& strip,
                      int firstChannel, float* shared)
{
    constexpr int columnsAtOnce = warpLanes / group;
    const int channel = laneIndex() % group;
    const int firstColumn = laneIndex() / group;
    const int firstX = strip.left - Border + firstColumn;
    for (auto row = static_cast<int>(threadIdx.x / warpLanes); row < Tiling::stripHeight() + 2 * Border;
         row += static_cast<int>(blockDim.x / warpLanes)) {
        const int y = strip.top - Border + row;
        // Unsigned, so that one comparison rules out both sides.
        const unsigned width =
            y >= 0 && y < shape.height && firstChannel + channel < shape.channels ? shape.width : 0;
        const std::ptrdiff_t first =
            ((std::ptrdiff_t{strip.sample} * shape.height + y) * shape.width + firstX) * shape.channels +
            firstChannel + channel;
        float* const target = shared + channel * ChannelStride + row * RowStride + firstColumn * ColumnStride;
        ASTARSCOPE_UNROLL
        for (int column = 0; column < tileWidth + 2 * Border; column += columnsAtOnce) {
            if (column < tileWidth || firstColumn < 2 * Border)
                target[column * ColumnStride] = static_cast<unsigned>(firstX + column) < width
                                                    ? tensor[first + column * shape.channels]
                                                    : 0;
        }
    }
}

/// Adds the products of `factor` with eight values.
__device__ void addProducts(float factor, const float4& low, const float4& high, float (&sums)[group])
{
    const float values[group] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    ASTARSCOPE_UNROLL
    for (int index = 0; index < group; ++index)
        sums[index] = fmaf(factor, values[index], sums[index]);
}

/// As (in, tap, out).
__device__ void stageWeights(const float* __restrict__ weights, WeightLayout layout, int firstOut, int outs,
                             int firstIn, int ins, float* shared)
{
    for (unsigned pair = threadIdx.x; pair < group * group; pair += blockDim.x) {
        const auto out = static_cast<int>(pair % group);
        const auto in = static_cast<int>(pair / group);
        const bool exists = firstOut + out < outs && firstIn + in < ins;
        ASTARSCOPE_UNROLL
        for (int tap = 0; tap < taps; ++tap)
            shared[(in * taps + tap) * group + out] =
                exists ? weights[layout.indexOf(firstOut + out, firstIn + in, tap)] : 0;
    }
}

/// One input channel's share of a thread's column of outputs: 288 products for 36 reads of shared memory.
__device__ void convolveColumn(const float* corner, const float4* filter, float (&sums)[rowsPerWarp][group])
{
    ASTARSCOPE_UNROLL
    for (int dx = 0; dx < 3; ++dx) {
        float column[rowsPerWarp + 2];
        ASTARSCOPE_UNROLL
        for (int row = 0; row < rowsPerWarp + 2; ++row)
            column[row] = corner[row * rowStride + dx];
        ASTARSCOPE_UNROLL
        for (int dy = 0; dy < 3; ++dy) {
            const float4 low = filter[2 * (3 * dy + dx)];
            const float4 high = filter[2 * (3 * dy + dx) + 1];
            ASTARSCOPE_UNROLL
            for (int row = 0; row < rowsPerWarp; ++row)
                addProducts(column[row + dy], low, high, sums[row]);
        }
    }
}

/// Stores those of a pixel's eight channels that exist.
__device__ void storeGroup(const float (&sums)[group], int firstChannel, int channels, float* target)
{
    if (channels % 4 == 0) {
        reinterpret_cast<float4*>(target)[0] = {sums[0], sums[1], sums[2], sums[3]};
        if (firstChannel + 4 < channels)
            reinterpret_cast<float4*>(target)[1] = {sums[4], sums[5], sums[6], sums[7]};
        return;
    }
    ASTARSCOPE_UNROLL
    for (int index = 0; index < group; ++index) {
        if (firstChannel + index < channels)
            target[index] = sums[index];
    }
}

/// The grid's x numbers the tiles from `firstTile`, and its y the groups of output channels.
__global__ void __launch_bounds__(blockThreads, 4)
    convolveTiles(TensorShape shape, int outs, Tiling tiling, int firstTile, const float* input,
                  const float* weights, WeightLayout layout, float* output)
{
    __shared__ float tile[inputValues];
    __shared__ float4 filters[group * sumsPerThread / 4];
    const auto firstOut = static_cast<int>(blockIdx.y * group);
    const auto firstRow = static_cast<int>(threadIdx.x / warpLanes * rowsPerWarp);
    const bool hasRows = firstRow < Tiling::stripHeight();

    tiling.forEachStrip(firstTile + static_cast<int>(blockIdx.x), shape.height, [&](const Strip& strip) {
        float sums[rowsPerWarp][group] = {};
        const Place first{strip.sample, strip.top + firstRow, strip.left + laneIndex(), firstOut};
        const bool isInside = hasRows && first.y < shape.height && first.x < shape.width;
        for (int firstIn = 0; firstIn < shape.channels; firstIn += group) {
            __syncthreads(); // The group before has been used.
            stage<1, channelStride, rowStride, 1>(input, shape, strip, firstIn, tile);
            stageWeights(weights, layout, firstOut, outs, firstIn, shape.channels,
                         reinterpret_cast<float*>(filters));
            __syncthreads();
            ASTARSCOPE_KEEP_LOOP
            for (int in = 0; isInside && in < group && firstIn + in < shape.channels; ++in)
                convolveColumn(tile + in * channelStride + firstRow * rowStride + laneIndex(),
                               filters + in * sumsPerThread / 4, sums);
        }
        ASTARSCOPE_UNROLL
        for (int row = 0; row < rowsPerWarp; ++row) {
            if (isInside && first.y + row < shape.height)
                storeGroup(sums[row], firstOut, outs,
                           output + shape.withChannels(outs).indexOf(
                                        {first.sample, first.y + row, first.x, firstOut}));
        }
    });
}

/// Slides a 3x3 window of one input channel along a row: 72 products for 5 reads of shared memory.
__device__ void correlateRow(const float* corner, const float4* byOutput, float (&sums)[taps][group])
{
    float window[3][3] = {};
    const auto slideTo = [&](int column) {
        ASTARSCOPE_UNROLL
        for (int dy = 0; dy < 3; ++dy) {
            window[dy][0] = window[dy][1];
            window[dy][1] = window[dy][2];
            window[dy][2] = corner[dy * rowStride + column];
        }
    };
    slideTo(0);
    slideTo(1);
    ASTARSCOPE_KEEP_LOOP
    for (int first = 0; first < tileWidth; first += 4) {
        ASTARSCOPE_UNROLL
        for (int offset = 0; offset < 4; ++offset) {
            slideTo(first + offset + 2);
            const float4 low = byOutput[2 * (first + offset)];
            const float4 high = byOutput[2 * (first + offset) + 1];
            ASTARSCOPE_UNROLL
            for (int tap = 0; tap < taps; ++tap)
                addProducts(window[tap / 3][tap % 3], low, high, sums[tap]);
        }
    }
}

/// Each block takes every gridDim.x-th tile, for the groups of channels that y and z number, and has a share
/// of its own to write to, or to add to after the first tiles. A thread has one input channel and one row.
__global__ void __launch_bounds__(blockThreads, 3)
    correlateTiles(TensorShape shape, int outs, Tiling tiling, int firstTile, int endTile, const float* input,
                   const float* byOutput, float* shares)
{
    __shared__ float4 shared[(inputValues + gradientValues) / 4];
    auto* const values = reinterpret_cast<float*>(shared);
    const auto firstOut = static_cast<int>(blockIdx.y * group);
    const auto firstIn = static_cast<int>(blockIdx.z * group);
    const auto row = static_cast<int>(threadIdx.x / group);

    float sums[taps][group] = {};
    for (auto tile = static_cast<int>(firstTile + blockIdx.x); tile < endTile;
         tile += static_cast<int>(gridDim.x)) {
        tiling.forEachStrip(tile, shape.height, [&](const Strip& strip) {
            stage<1, channelStride, rowStride, 1>(input, shape, strip, firstIn, values);
            stage<0, 1, tileWidth * group, group>(byOutput, shape.withChannels(outs), strip, firstOut,
                                                  values + inputValues);
            __syncthreads();
            if (row < Tiling::stripHeight() && strip.top + row < shape.height)
                correlateRow(values + threadIdx.x % group * channelStride + row * rowStride,
                             shared + (inputValues + row * tileWidth * group) / 4, sums);
            __syncthreads();
        });
    }

    ASTARSCOPE_UNROLL
    for (int sum = 0; sum < sumsPerThread; ++sum)
        values[sum * blockThreads + threadIdx.x] = sums[sum / group][sum % group];
    __syncthreads();
    float* const share = shares + std::size_t{blockIdx.x} * outs * shape.channels * taps;
    for (unsigned index = threadIdx.x; index < sumsPerThread * group; index += blockDim.x) {
        const auto in = static_cast<int>(firstIn + index % group);
        const auto out = static_cast<int>(firstOut + index / group % group);
        if (in >= shape.channels || out >= outs)
            continue;
        float& target = share[(out * shape.channels + in) * taps + index / (group * group)];
        float total = firstTile == 0 ? 0 : target;
        for (unsigned thread = index % group; thread < blockDim.x; thread += group)
            total += values[index / group * blockThreads + thread];
        target = total;
    }
}

const Kernel convolveKernel{"convolveTiles", convolveTiles, blockThreads};
const Kernel correlateKernel{"correlateTiles", correlateTiles, blockThreads};

int countTiles(const TensorShape& shape)
{
    return shape.samples * Tiling(shape).across * Tiling(shape).down;
}

/// Under a watchdog, a launch has a few hundred million products for each multiprocessor: some milliseconds.
int tilesPerLaunch(const CudaDevice& device, const Convolution& convolution)
{
    constexpr int groupPairsPerMultiprocessor = 1024;
    if (!device.limits().hasWatchdog)
        return countTiles(convolution.input);
    return std::max(1, groupPairsPerMultiprocessor * device.limits().multiprocessors /
                           (groupsOf(convolution.input.channels) * groupsOf(convolution.outChannels)));
}

} // namespace

void convolveDirectly(CudaDevice& device, const Convolution& convolution, const float* input,
                      const float* weights, WeightLayout layout, float* output)
{
    const int tiles = countTiles(convolution.input);
    const int stride = tilesPerLaunch(device, convolution);
    for (int first = 0; first < tiles; first += stride) {
        device.launch(convolveKernel,
                      dim3(std::min(stride, tiles - first), groupsOf(convolution.outChannels)),
                      convolution.input, convolution.outChannels, Tiling(convolution.input), first, input,
                      weights, layout, output);
    }
}

void findWeightGradientDirectly(CudaDevice& device, const Convolution& convolution, const float* input,
                                const float* byOutput, float* byWeights, Workspace& workspace)
{
    constexpr int blocksPerMultiprocessor = 6;
    const int tiles = countTiles(convolution.input);
    const int stride = tilesPerLaunch(device, convolution);
    dim3 grid(1, groupsOf(convolution.outChannels), groupsOf(convolution.input.channels));
    const int count = std::clamp(blocksPerMultiprocessor * device.limits().multiprocessors /
                                     static_cast<int>(grid.y * grid.z),
                                 1, tiles);
    grid.x = count;

    const TensorShape weights{1, 1, 1, taps * convolution.input.channels * convolution.outChannels};
    const auto shares = workspace.take<float>(count * weights.values());
    if (workspace.isRehearsal())
        return;
    for (int first = 0; first < tiles; first += stride) {
        device.launch(correlateKernel, grid, convolution.input, convolution.outChannels,
                      Tiling(convolution.input), first, std::min(first + stride, tiles), input, byOutput,
                      shares.data());
    }
    forEachValue(device, weights, AddShares{shares.data(), count, byWeights});
}

std::vector<KernelInfo> describeDirectConvolutions(CudaDevice& device)
{
    return {device.describe(convolveKernel), device.describe(correlateKernel)};
}

} // namespace astarscope::cuda
// NOLINTEND(*-c-arrays)
