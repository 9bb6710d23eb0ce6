// 1x1 convolutions and both their gradients, as one matrix product over tiles in shared memory.

#include "core/device/cuda/cuda_device.h"
#include "core/memory/workspace.h"
#include "core/networks/cuda/launches.h"

#include <algorithm>

// NOLINTBEGIN(*-c-arrays): device code cannot call the members of std::array.
namespace astarscope::cuda {
namespace {

constexpr int tileSide = 64;
constexpr int patchSide = 4; ///< A thread's part of the result.
constexpr int patchesAcross = tileSide / patchSide;
constexpr int patches = patchesAcross * patchesAcross;
constexpr int slabDepth = 16;
/// Four more than a tile's side, so that neighbouring depths lie in different banks and stay aligned.
constexpr int slabStride = tileSide + 4;

/// One side of a product, whose lines are the rows or the columns of the result.
struct Factor {
    const float* values;
    std::int64_t lines;
    std::int64_t lineStride;
    std::int64_t depthStride;
};

struct Slab {
    float4 values[slabDepth * slabStride / 4];

    /// Neighbouring threads read neighbouring values, whichever way the factor lies.
    __device__ void stage(const Factor& factor, std::int64_t firstLine, std::int64_t firstDepth,
                          std::int64_t endDepth)
    {
        const bool isDeepFirst = factor.depthStride == 1;
        for (unsigned index = threadIdx.x; index < slabDepth * tileSide; index += blockDim.x) {
            const unsigned line = isDeepFirst ? index / slabDepth : index % tileSide;
            const unsigned depth = isDeepFirst ? index % slabDepth : index / tileSide;
            reinterpret_cast<float*>(values)[depth * slabStride + line] =
                firstLine + line < factor.lines && firstDepth + depth < endDepth
                    ? factor.values[(firstLine + line) * factor.lineStride +
                                    (firstDepth + depth) * factor.depthStride]
                    : 0;
        }
    }

    __device__ float4 at(int depth, unsigned patch) const { return values[depth * slabStride / 4 + patch]; }
};

__device__ void addOuterProduct(const float4& column, const float4& row, float (&sums)[patchSide][patchSide])
{
    const float down[patchSide] = {column.x, column.y, column.z, column.w};
    const float across[patchSide] = {row.x, row.y, row.z, row.w};
    ASTARSCOPE_UNROLL
    for (int index = 0; index < patchSide * patchSide; ++index) {
        float& sum = sums[index / patchSide][index % patchSide];
        sum = fmaf(down[index / patchSide], across[index % patchSide], sum);
    }
}

/// The grid's x and y number the tiles of the result. Each z takes `stretch` of the depth, and has a result
/// of its own. A block with fewer threads than patches goes over its tile in several rounds.
__global__ void __launch_bounds__(patches, 2)
    multiplyTiles(Factor rows, Factor columns, std::int64_t depth, std::int64_t stretch, float* results)
{
    __shared__ Slab left;
    __shared__ Slab right;
    const std::int64_t top = std::int64_t{blockIdx.x} * tileSide;
    const std::int64_t first = std::int64_t{blockIdx.y} * tileSide;
    const std::int64_t begin = blockIdx.z * stretch;
    const std::int64_t end = begin + stretch < depth ? begin + stretch : depth;
    float* const result = results + blockIdx.z * rows.lines * columns.lines;

    for (unsigned round = 0; round < patches; round += blockDim.x) {
        const unsigned patch = round + threadIdx.x;
        const std::int64_t row = top + std::int64_t{patch / patchesAcross} * patchSide;
        const std::int64_t column = first + std::int64_t{patch % patchesAcross} * patchSide;
        const bool isInside = patch < patches && row < rows.lines && column < columns.lines;
        float sums[patchSide][patchSide] = {};
        for (std::int64_t slab = begin; slab < end; slab += slabDepth) {
            __syncthreads(); // The slab before has been used.
            left.stage(rows, top, slab, end);
            right.stage(columns, first, slab, end);
            __syncthreads();
            for (int step = 0; isInside && step < slabDepth; ++step)
                addOuterProduct(left.at(step, patch / patchesAcross), right.at(step, patch % patchesAcross),
                                sums);
        }
        ASTARSCOPE_UNROLL
        for (int index = 0; index < patchSide * patchSide; ++index) {
            const int down = index / patchSide;
            const int across = index % patchSide;
            if (isInside && row + down < rows.lines && column + across < columns.lines)
                result[(row + down) * columns.lines + column + across] = sums[down][across];
        }
    }
}

const Kernel multiplyKernel{"multiplyTiles", multiplyTiles, patches};

unsigned divideUp(std::int64_t count, std::int64_t size)
{
    return static_cast<unsigned>((count + size - 1) / size);
}

} // namespace

void convolvePointwise(CudaDevice& device, const Convolution& convolution, const float* input,
                       const float* weights, WeightLayout layout, float* output)
{
    const int depth = convolution.input.channels;
    const Factor pixels{input, static_cast<std::int64_t>(convolution.input.pixels()), depth, 1};
    const Factor outs{weights, convolution.outChannels, layout.outStride, layout.inStride};
    device.launch(multiplyKernel, dim3(divideUp(pixels.lines, tileSide), divideUp(outs.lines, tileSide)),
                  pixels, outs, depth, depth, output);
}

void findPointwiseWeightGradient(CudaDevice& device, const Convolution& convolution, const float* input,
                                 const float* byOutput, float* byWeights, Workspace& workspace)
{
    const Factor outs{byOutput, convolution.outChannels, 1, convolution.outChannels};
    const Factor ins{input, convolution.input.channels, 1, convolution.input.channels};
    const auto pixels = static_cast<std::int64_t>(convolution.input.pixels());

    // The result has few tiles, so the pixels are shared out to fill the GPU.
    constexpr unsigned blocksPerMultiprocessor = 4;
    dim3 grid(divideUp(outs.lines, tileSide), divideUp(ins.lines, tileSide));
    const unsigned wanted =
        divideUp(blocksPerMultiprocessor * device.limits().multiprocessors, grid.x * grid.y);
    const std::int64_t stretch = std::max<std::int64_t>(divideUp(pixels, wanted), 4 * slabDepth);
    grid.z = divideUp(pixels, stretch);

    const TensorShape weights{1, 1, 1, convolution.weights()};
    const auto shares = workspace.take<float>(grid.z * weights.values());
    if (workspace.isRehearsal())
        return;
    device.launch(multiplyKernel, grid, outs, ins, pixels, stretch, shares.data());
    forEachValue(device, weights, AddShares{shares.data(), static_cast<int>(grid.z), byWeights});
}

KernelInfo describePointwiseConvolution(CudaDevice& device)
{
    return device.describe(multiplyKernel);
}

} // namespace astarscope::cuda
// NOLINTEND(*-c-arrays)
