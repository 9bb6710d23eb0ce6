// Row-major matrices are cuBLAS's column-major ones transposed, so below a row of channels is a column.

#include "core/networks/cuda/cublas_convolution.h"

#include "core/base/text.h"
#include "core/device/cuda/cuda_device.h"
#include "core/device/device_error.h"
#include "core/memory/workspace.h"

#include <algorithm>

namespace astarscope::cuda {
namespace {

constexpr float zero = 0;
constexpr float one = 1;

/// Bounds the scratch of a convolution, and how long each of its launches runs.
constexpr std::size_t mostPatchValues = std::size_t{8} << 20;

/// As cuBLAS's manual recommends.
std::size_t scratchBytesFor(const GpuLimits& limits)
{
    return std::size_t{limits.computeCapability >= 90 ? 32U : 4U} << 20;
}

} // namespace

/// The scratch of one convolution, whose pixels are unfolded a band at a time.
class CublasConvolution::Bands {
public:
    Bands(CublasConvolution& owner, const Convolution& convolution, Workspace& workspace)
        : depth(9 * convolution.input.channels),
          weightShape{1, convolution.outChannels, 9, convolution.input.channels},
          weights(workspace.take<float>(weightShape.values())),
          m_owner(owner),
          m_shape(convolution.input),
          m_band(std::min(m_shape.pixels(), mostPatchValues / depth)),
          m_tapsInside(workspace.take<std::uint16_t>(m_shape.pixels())),
          m_patches(workspace.take<float>(m_band * depth)),
          m_scratch(workspace.take<std::byte>(scratchBytesFor(owner.m_device.limits())))
    {
    }

    const int depth;
    const TensorShape weightShape;
    const Scratch<float> weights; ///< Or their gradient, in the order of the patches.

    /// Calls `multiply(patches, firstPixel, pixels)` for each band.
    template <class Multiply>
    void forEach(const float* input, Multiply multiply) const
    {
        CudaDevice& device = m_owner.m_device;
        // Setting the stream makes cuBLAS forget its workspace, so that comes second.
        const CurrentDevice current(device.index());
        m_owner.check(m_owner.m_cublas.setStream(m_owner.m_handle, device.stream()),
                      "giving cuBLAS its stream");
        m_owner.check(m_owner.m_cublas.setWorkspace(m_owner.m_handle, m_scratch.data(),
                                                    scratchBytesFor(device.limits())),
                      "giving cuBLAS its workspace");
        forEachValue(device, m_shape.withChannels(1), MarkTaps{m_tapsInside.data()});
        for (std::size_t first = 0; first < m_shape.pixels(); first += m_band) {
            const auto pixels = static_cast<int>(std::min(m_band, m_shape.pixels() - first));
            forEachValue(device, {1, 1, pixels, m_shape.channels},
                         Unfold{input + first * m_shape.channels, m_tapsInside.data() + first, m_shape.width,
                                m_patches.data()});
            m_owner.check(multiply(m_patches.data(), first, pixels), "convolving");
        }
    }

private:
    CublasConvolution& m_owner;
    TensorShape m_shape;
    std::size_t m_band;
    Scratch<std::uint16_t> m_tapsInside;
    Scratch<float> m_patches;
    Scratch<std::byte> m_scratch;
};

std::unique_ptr<CublasConvolution> CublasConvolution::open(CudaDevice& device)
{
    if (!cublas())
        return nullptr;
    auto opened = std::make_unique<CublasConvolution>(device, *cublas());
    const CurrentDevice current(device.index());
    const cublasStatus_t status = cublas()->create(&opened->m_handle);
    // The driver is too old for it, or the card is full. The direct kernels cope with both.
    if (status == CUBLAS_STATUS_NOT_INITIALIZED || status == CUBLAS_STATUS_ALLOC_FAILED) {
        opened->m_handle = nullptr;
        cudaGetLastError();
        return nullptr;
    }
    opened->check(status, "starting cuBLAS");
    return opened;
}

CublasConvolution::~CublasConvolution()
{
    try {
        const CurrentDevice current(m_device.index());
        if (m_handle)
            m_cublas.destroy(m_handle);
    } catch (const Error&) {
        return; // The GPU is lost, and the handle with it.
    }
}

void CublasConvolution::convolve(const Convolution& convolution, const float* input, const float* weights,
                                 WeightLayout layout, float* output, Workspace& workspace)
{
    const Bands bands(*this, convolution, workspace);
    if (workspace.isRehearsal())
        return;
    const int outs = convolution.outChannels;
    forEachValue(m_device, bands.weightShape, ReorderWeights{weights, layout, false, bands.weights.data()});
    bands.forEach(input, [&](const float* patches, std::size_t firstPixel, int pixels) {
        return m_cublas.multiply(m_handle, CUBLAS_OP_T, CUBLAS_OP_N, outs, pixels, bands.depth, &one,
                                 bands.weights.data(), bands.depth, patches, bands.depth, &zero,
                                 output + firstPixel * outs, outs);
    });
}

void CublasConvolution::findWeightGradient(const Convolution& convolution, const float* input,
                                           const float* byOutput, float* byWeights, Workspace& workspace)
{
    const Bands bands(*this, convolution, workspace);
    if (workspace.isRehearsal())
        return;
    const int outs = convolution.outChannels;
    bands.forEach(input, [&](const float* patches, std::size_t firstPixel, int pixels) {
        return m_cublas.multiply(m_handle, CUBLAS_OP_N, CUBLAS_OP_T, bands.depth, outs, pixels, &one, patches,
                                 bands.depth, byOutput + firstPixel * outs, outs,
                                 firstPixel == 0 ? &zero : &one, bands.weights.data(), bands.depth);
    });
    forEachValue(m_device, bands.weightShape,
                 ReorderWeights{bands.weights.data(), WeightLayout::of(convolution), true, byWeights});
}

void CublasConvolution::check(cublasStatus_t status, std::string_view action)
{
    if (status == CUBLAS_STATUS_SUCCESS)
        return;
    m_device.synchronize(); // If an earlier kernel is to blame, this names it.
    cudaGetLastError();
    if (status == CUBLAS_STATUS_ALLOC_FAILED)
        fail(cudaErrorMemoryAllocation, action);
    throw DeviceError(DeviceFault::Other, concat(action, ": cuBLAS status ", static_cast<int>(status)));
}

} // namespace astarscope::cuda
