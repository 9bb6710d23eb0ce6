// One kernel, instantiated for each operation on values.

#include "core/device/cuda/cuda_device.h"
#include "core/networks/cuda/values.h"

#include <algorithm>

namespace astarscope {
namespace cuda {
namespace {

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

/// Two blocks to a multiprocessor allow each thread the 128 registers that small boards can give.
template <class Operation>
__global__ void __launch_bounds__(largestBlock, 2) runOperation(TensorShape shape, Operation operation)
{
    const std::size_t stride = static_cast<std::size_t>(gridDim.x) * blockDim.x;
    for (std::size_t index = static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
         index < shape.values(); index += stride) {
        const std::size_t pixel = index / shape.channels;
        const std::size_t row = pixel / shape.width;
        operation(shape, {static_cast<int>(row / shape.height), static_cast<int>(row % shape.height),
                          static_cast<int>(pixel % shape.width), static_cast<int>(index % shape.channels)});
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

template <class... Operations, class... Terms>
std::vector<KernelInfo> describeAll(CudaDevice& device, const std::variant<Operations...>& /*all*/,
                                    const std::variant<Terms...>& /*all*/)
{
    return {device.describe(kernelOf<Operations>())..., device.describe(kernelOf<SumRow<Terms>>())...,
            device.describe(kernelOf<Unfold>()), device.describe(kernelOf<TurnWeights>())};
}

} // namespace

void forEachValue(CudaDevice& device, const TensorShape& shape, const ValueOperation& operation)
{
    std::visit([&](const auto& chosen) { launch(device, shape, chosen); }, operation);
}

void forEachValue(CudaDevice& device, const TensorShape& shape, const Unfold& operation)
{
    launch(device, shape, operation);
}

void forEachValue(CudaDevice& device, const TensorShape& shape, const TurnWeights& operation)
{
    launch(device, shape, operation);
}

void sumRows(CudaDevice& device, const TensorShape& shape, const SummedTerm& term, Pair<float>* sums)
{
    const TensorShape rows{shape.samples, shape.height, 1, shape.channels};
    std::visit(
        [&](const auto& chosen) {
            launch(device, rows, SumRow<std::decay_t<decltype(chosen)>>{chosen, shape.width, sums});
        },
        term);
}

} // namespace cuda

std::vector<KernelInfo> describeCudaNetworkKernels(Device& device)
{
    // The instances share a name, so the hungriest speaks for all.
    const std::vector<KernelInfo> all =
        cuda::describeAll(dynamic_cast<cuda::CudaDevice&>(device), ValueOperation(), SummedTerm());
    return {*std::max_element(all.begin(), all.end(), [](const KernelInfo& a, const KernelInfo& b) {
        return a.registers < b.registers;
    })};
}

} // namespace astarscope
