#pragma once

#include <cuda_runtime.h>

#include <string_view>

namespace astarscope::cuda {

/// Throws OutOfMemory or DeviceError, having cleared CUDA's last error so that no later call reports it.
[[noreturn]] void fail(cudaError_t status, std::string_view action);

inline void check(cudaError_t status, std::string_view action)
{
    if (status != cudaSuccess)
        fail(status, action);
}

} // namespace astarscope::cuda
