#include "core/device/cuda/cuda_device.h"
#include "core/memory/workspace.h"
#include "core/networks/cuda/cublas_convolution.h"

#include <algorithm>

namespace astarscope {
namespace cuda {
namespace {

class CudaNetworkKernels final : public NetworkKernels {
public:
    CudaNetworkKernels(CudaDevice& device, bool mayUseCublas)
        : m_device(device), m_mayOpenCublas(mayUseCublas)
    {
    }

    void forEachValue(const TensorShape& shape, AnyOperation operation) override
    {
        cuda::forEachValue(m_device, shape, operation);
    }

    void sumRows(const TensorShape& shape, AnyOperation term, Pair<float>* sums) override
    {
        cuda::sumRows(m_device, shape, term, sums);
    }

    void convolve(const Convolution& convolution, const float* input, const float* weights, float* output,
                  Workspace& workspace) override
    {
        convolveWith(WeightLayout::of(convolution), convolution, input, weights, output, workspace);
    }

    void findInputGradient(const Convolution& convolution, const float* byOutput, const float* weights,
                           float* byInput, Workspace& workspace) override
    {
        convolveWith(WeightLayout::turned(convolution), convolution.reversed(), byOutput, weights, byInput,
                     workspace);
    }

    void findWeightGradient(const Convolution& convolution, const float* input, const float* byOutput,
                            float* byWeights, Workspace& workspace) override
    {
        if (CublasConvolution* const library = cublasFor(convolution))
            library->findWeightGradient(convolution, input, byOutput, byWeights, workspace);
        else if (convolution.side == 1)
            findPointwiseWeightGradient(m_device, convolution, input, byOutput, byWeights, workspace);
        else
            findWeightGradientDirectly(m_device, convolution, input, byOutput, byWeights, workspace);
    }

private:
    void convolveWith(WeightLayout layout, const Convolution& convolution, const float* input,
                      const float* weights, float* output, Workspace& workspace)
    {
        if (CublasConvolution* const library = cublasFor(convolution))
            library->convolve(convolution, input, weights, layout, output, workspace);
        else if (!workspace.isRehearsal())
            (convolution.side == 1 ? convolvePointwise : convolveDirectly)(m_device, convolution, input,
                                                                           weights, layout, output);
    }

    /// Null for a 1x1 layer, and for a narrow one, whose patches cost more to write out than to multiply. A
    /// network with no wide layer never loads the library, which takes memory of its own.
    CublasConvolution* cublasFor(const Convolution& convolution)
    {
        const auto [fewer, more] = std::minmax(convolution.input.channels, convolution.outChannels);
        if (convolution.side == 1 || fewer < 64 || more < 128)
            return nullptr;
        if (m_mayOpenCublas)
            m_cublas = CublasConvolution::open(m_device);
        m_mayOpenCublas = false;
        return m_cublas.get();
    }

    CudaDevice& m_device;
    bool m_mayOpenCublas;
    std::unique_ptr<CublasConvolution> m_cublas;
};

} // namespace
} // namespace cuda

std::unique_ptr<NetworkKernels> makeCudaNetworkKernels(Device& device, bool mayUseCublas)
{
    return std::make_unique<cuda::CudaNetworkKernels>(dynamic_cast<cuda::CudaDevice&>(device), mayUseCublas);
}

bool startsCublas(Device& device)
{
    return cuda::CublasConvolution::open(dynamic_cast<cuda::CudaDevice&>(device)) != nullptr;
}

std::vector<KernelInfo> describeCudaNetworkKernels(Device& device)
{
    auto& gpu = dynamic_cast<cuda::CudaDevice&>(device);
    std::vector<KernelInfo> kernels = cuda::describeDirectConvolutions(gpu);
    kernels.push_back(cuda::describePointwiseConvolution(gpu));
    kernels.push_back(cuda::describeValueKernel(gpu));
    return kernels;
}

} // namespace astarscope
