// One kernel, instantiated for each operation on values.

#include "core/device/cuda/cuda_device.h"
#include "core/networks/cuda/launches.h"
#include "core/networks/layers/all_layers.h"

#include <algorithm>

namespace astarscope::cuda {
namespace {

using Operations =
    decltype(AllLayers::Operations() + TypeList<Unfold, MarkTaps, ReorderWeights, AddShares>());

/// A term's sum along a row, as an operation over rows and channels.
template <class Term>
struct SumRow {
    Term term;
    int width;
    Pair<float>* sums;

    __device__ void operator()(const TensorShape& rows, Place at) const
    {
        const std::size_t index = rows.indexOf(at);
        Pair<float> total{0, 0};
        for (; at.x < width; ++at.x) {
            const Pair<float> value = term({rows.samples, rows.height, width, rows.channels}, at);
            total = {total.first + value.first, total.second + value.second};
        }
        sums[index] = total;
    }
};

__device__ Place placeOf(unsigned index, const TensorShape& shape)
{
    const unsigned pixel = index / shape.channels;
    const unsigned row = pixel / shape.width;
    return {static_cast<int>(row / shape.height), static_cast<int>(row % shape.height),
            static_cast<int>(pixel % shape.width), static_cast<int>(index % shape.channels)};
}

/// Adds to one digit of a place, and returns what it carries to the next.
__device__ int addTo(int& digit, int amount, int base)
{
    digit += amount;
    const int carry = digit >= base ? 1 : 0;
    digit -= carry * base;
    return carry;
}

/// A thread divides only to find its first place and its stride, and goes on from there by adding.
/// Two blocks to a multiprocessor allow each thread the 128 registers that small boards can give.
template <class Operation>
__global__ void __launch_bounds__(largestBlock, 2) runOperation(TensorShape shape, Operation operation)
{
    const Place stride = placeOf(gridDim.x * blockDim.x, shape);
    for (Place at = placeOf(blockIdx.x * blockDim.x + threadIdx.x, shape); at.sample < shape.samples;) {
        operation(shape, at);
        const int pixels = stride.x + addTo(at.channel, stride.channel, shape.channels);
        const int rows = stride.y + addTo(at.x, pixels, shape.width);
        at.sample += stride.sample + addTo(at.y, rows, shape.height);
    }
}

template <class Operation>
const Kernel<TensorShape, Operation>& kernelOf()
{
    static const Kernel<TensorShape, Operation> kernel{"runOperation", runOperation<Operation>, largestBlock};
    return kernel;
}

template <class Operation>
void launch(CudaDevice& device, const TensorShape& shape, const Operation& operation)
{
    constexpr std::size_t blocksPerMultiprocessor = 8;
    const std::size_t blocks = std::min((shape.values() + largestBlock - 1) / largestBlock,
                                        blocksPerMultiprocessor * device.limits().multiprocessors);
    device.launch(kernelOf<Operation>(), dim3(static_cast<unsigned>(blocks)), shape, operation);
}

template <class... Each, class... Terms>
std::vector<KernelInfo> describeAll(CudaDevice& device, TypeList<Each...> /*all*/, TypeList<Terms...> /*all*/)
{
    return {device.describe(kernelOf<Each>())..., device.describe(kernelOf<SumRow<Terms>>())...};
}

} // namespace

void forEachValue(CudaDevice& device, const TensorShape& shape, AnyOperation operation)
{
    operation.visit(Operations(), [&](const auto& chosen) { launch(device, shape, chosen); });
}

void sumRows(CudaDevice& device, const TensorShape& shape, AnyOperation term, Pair<float>* sums)
{
    term.visit(AllLayers::Terms(), [&](const auto& chosen) {
        launch(device, {shape.samples, shape.height, 1, shape.channels},
               SumRow<std::decay_t<decltype(chosen)>>{chosen, shape.width, sums});
    });
}

KernelInfo describeValueKernel(CudaDevice& device)
{
    // The instances share a name, so the hungriest speaks for all.
    const std::vector<KernelInfo> all = describeAll(device, Operations(), AllLayers::Terms());
    return *std::max_element(all.begin(), all.end(), [](const KernelInfo& a, const KernelInfo& b) {
        return a.registers < b.registers;
    });
}

} // namespace astarscope::cuda
