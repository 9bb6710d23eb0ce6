#include "core/networks/cpu/narrow_convolution.h"
#include "core/networks/cpu/value_kernels.h"
#include "core/networks/cpu/winograd_convolution.h"

namespace astarscope {
namespace {

/// Our own convolutions where they are the faster, and those of `rest` elsewhere.
class FastestKernels final : public cpu::ValueKernels {
public:
    explicit FastestKernels(std::unique_ptr<NetworkKernels> rest) : m_rest(std::move(rest)) {}

    void convolve(const Convolution& convolution, const float* input, const float* weights, float* output,
                  Workspace& workspace) override
    {
        if (cpu::winograd::suits(convolution))
            cpu::winograd::convolve(convolution, input, weights, output, workspace);
        else if (cpu::narrow::suits(convolution))
            cpu::narrow::convolve(convolution, input, weights, output, workspace);
        else
            m_rest->convolve(convolution, input, weights, output, workspace);
    }

    void findInputGradient(const Convolution& convolution, const float* byOutput, const float* weights,
                           float* byInput, Workspace& workspace) override
    {
        if (cpu::winograd::suits(convolution))
            cpu::winograd::findInputGradient(convolution, byOutput, weights, byInput, workspace);
        else if (cpu::narrow::suits(convolution))
            cpu::narrow::findInputGradient(convolution, byOutput, weights, byInput, workspace);
        else
            m_rest->findInputGradient(convolution, byOutput, weights, byInput, workspace);
    }

    void findWeightGradient(const Convolution& convolution, const float* input, const float* byOutput,
                            float* byWeights, Workspace& workspace) override
    {
        if (cpu::winograd::suits(convolution))
            cpu::winograd::findWeightGradient(convolution, input, byOutput, byWeights, workspace);
        else if (cpu::narrow::suits(convolution))
            cpu::narrow::findWeightGradient(convolution, input, byOutput, byWeights, workspace);
        else
            m_rest->findWeightGradient(convolution, input, byOutput, byWeights, workspace);
    }

private:
    std::unique_ptr<NetworkKernels> m_rest;
};

} // namespace

std::unique_ptr<NetworkKernels> makeCpuNetworkKernels()
{
#ifdef ASTARSCOPE_WITHOUT_ONEDNN
    return std::make_unique<FastestKernels>(makePlainNetworkKernels());
#else
    return std::make_unique<FastestKernels>(makeOneDnnNetworkKernels());
#endif
}

} // namespace astarscope
