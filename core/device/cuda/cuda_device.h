#pragma once

#include "core/device/cuda/cuda_error.h"
#include "core/device/cuda/kernel.h"
#include "core/device/devices.h"

#include <array>
#include <type_traits>
#include <unordered_map>

namespace astarscope::cuda {

/// Makes a GPU the thread's current one for a while. The caller may be using another, as PyTorch does.
class CurrentDevice {
public:
    explicit CurrentDevice(int index);
    CurrentDevice(const CurrentDevice&) = delete;
    CurrentDevice& operator=(const CurrentDevice&) = delete;
    ~CurrentDevice();

private:
    int m_index;
    int m_previous = 0;
};

class CudaDevice final : public Device {
public:
    CudaDevice(int index, std::optional<CudaStream> stream);
    ~CudaDevice() override;

    int index() const { return m_index; }
    cudaStream_t stream() const { return m_stream; }
    const GpuLimits& limits() const { return m_gpu.limits; }

    void* acquire(std::size_t bytes) override;
    void release(void* memory, std::size_t bytes) noexcept override;

    const DeviceInfo& info() const override { return m_gpu.device; }
    DeviceMemory memory() override;
    void upload(void* target, const void* hostSource, std::size_t bytes) override;
    void download(void* hostTarget, const void* source, std::size_t bytes) override;
    void copy(void* target, const void* source, std::size_t bytes) override;
    void fill(void* target, std::uint8_t value, std::size_t bytes) override;
    void synchronize() override;

    template <class... Parameters>
    const KernelInfo& describe(const Kernel<Parameters...>& kernel)
    {
        return infoOf(kernel);
    }

    /// Queues a kernel with the largest block that it and the GPU allow. If the GPU turns that block down
    /// all the same, tries smaller ones, and remembers the size that worked.
    template <class... Parameters>
    void launch(const Kernel<Parameters...>& kernel, dim3 grid, std::common_type_t<Parameters>... arguments)
    {
        const CurrentDevice current(m_index);
        KernelInfo& info = infoOf(kernel);
        std::array<void*, sizeof...(Parameters)> addresses{static_cast<void*>(&arguments)...};
        cudaError_t status = cudaSuccess;
        do {
            // Before CUDA 12.6, the kernel's type cannot be deduced.
            status = cudaLaunchKernel<void(Parameters...)>(kernel.function, grid, dim3(info.blockThreads),
                                                           addresses.data(), 0, m_stream);
        } while (status == cudaErrorLaunchOutOfResources && shrinkBlock(info));
        check(status, kernel.name);
    }

private:
    template <class... Parameters>
    KernelInfo& infoOf(const Kernel<Parameters...>& kernel)
    {
        if (const auto known = m_kernels.find(&kernel); known != m_kernels.end())
            return known->second;
        const CurrentDevice current(m_index);
        cudaFuncAttributes attributes{};
        check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel.function)),
              kernel.name);
        return m_kernels[&kernel] = fitToDevice(kernel.name, kernel.threads, attributes);
    }

    static KernelInfo fitToDevice(const char* name, int threads, const cudaFuncAttributes& attributes);

    /// After a refused launch. False if the block is one warp already.
    static bool shrinkBlock(KernelInfo& kernel);

    void transfer(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind);

    int m_index;
    GpuInfo m_gpu;
    cudaStream_t m_stream = nullptr;
    bool m_ownsStream = false;
    std::unordered_map<const void*, KernelInfo> m_kernels;
};

} // namespace astarscope::cuda
