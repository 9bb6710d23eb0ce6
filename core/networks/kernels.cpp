#include "core/networks/kernels.h"

#include "core/device/phantom_device.h"
#include "core/memory/workspace.h"

namespace astarscope {
namespace {

/// Has another device's convolutions take their scratch, and does nothing else.
class PhantomKernels final : public NetworkKernels {
public:
    explicit PhantomKernels(Device& real) : m_real(makeNetworkKernels(real)) {}

    void forEachValue(const TensorShape& /*shape*/, AnyOperation /*operation*/) override {}
    void sumRows(const TensorShape& /*shape*/, AnyOperation /*term*/, Pair<float>* /*sums*/) override {}

    void convolve(const Convolution& convolution, const float* input, const float* weights, float* output,
                  Workspace& workspace) override
    {
        m_real->convolve(convolution, input, weights, output, workspace.asRehearsal());
    }

    void findInputGradient(const Convolution& convolution, const float* byOutput, const float* weights,
                           float* byInput, Workspace& workspace) override
    {
        m_real->findInputGradient(convolution, byOutput, weights, byInput, workspace.asRehearsal());
    }

    void findWeightGradient(const Convolution& convolution, const float* input, const float* byOutput,
                            float* byWeights, Workspace& workspace) override
    {
        m_real->findWeightGradient(convolution, input, byOutput, byWeights, workspace.asRehearsal());
    }

private:
    std::unique_ptr<NetworkKernels> m_real;
};

} // namespace

std::unique_ptr<NetworkKernels> makeNetworkKernels(Device& device)
{
    if (const auto* const phantom = dynamic_cast<PhantomDevice*>(&device))
        return std::make_unique<PhantomKernels>(phantom->real);
    return device.info().kind == DeviceKind::Cuda ? makeCudaNetworkKernels(device) : makeCpuNetworkKernels();
}

} // namespace astarscope
