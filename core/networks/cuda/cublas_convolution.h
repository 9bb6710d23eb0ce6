#pragma once

#include "core/networks/cuda/cublas.h"
#include "core/networks/cuda/launches.h"

#include <string_view>

namespace astarscope::cuda {

/// Convolves by unfolding the input and multiplying matrices, which pays for wide layers.
class CublasConvolution {
public:
    /// Null if cuBLAS cannot be loaded or started.
    static std::unique_ptr<CublasConvolution> open(CudaDevice& device);

    CublasConvolution(CudaDevice& device, const CublasFunctions& functions)
        : m_device(device), m_cublas(functions)
    {
    }
    CublasConvolution(const CublasConvolution&) = delete;
    CublasConvolution& operator=(const CublasConvolution&) = delete;
    ~CublasConvolution();

    void convolve(const Convolution& convolution, const float* input, const float* weights,
                  WeightLayout layout, float* output, Workspace& workspace);
    void findWeightGradient(const Convolution& convolution, const float* input, const float* byOutput,
                            float* byWeights, Workspace& workspace);

private:
    class Bands;
    void check(cublasStatus_t status, std::string_view action);

    CudaDevice& m_device;
    const CublasFunctions& m_cublas;
    cublasHandle_t m_handle = nullptr;
};

} // namespace astarscope::cuda
