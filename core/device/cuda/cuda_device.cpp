#include "core/device/cuda/cuda_device.h"

#include "core/base/text.h"
#include "core/device/device_error.h"
#include "core/device/host_memory.h"

#include <algorithm>
#include <utility>

namespace astarscope {
namespace cuda {
namespace {

int countGpus()
{
    int count = 0;
    check(cudaGetDeviceCount(&count), "looking for GPUs");
    if (count == 0)
        throw DeviceError(DeviceFault::NoDevice, "");
    return count;
}

GpuInfo readGpu(int index)
{
    if (const int count = countGpus(); index >= count)
        throw DeviceError(DeviceFault::NoDevice,
                          concat("cuda:", index, " was asked for; this machine has ", counted(count, "GPU")));

    // CUDA 13 dropped several fields of cudaDeviceProp, whereas attributes work with every toolkit.
    const auto attribute = [index](cudaDeviceAttr which) {
        int value = 0;
        check(cudaDeviceGetAttribute(&value, which, index), "reading the GPU's limits");
        return value;
    };
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "reading the GPU's name");
    return {
        .device = {DeviceKind::Cuda, concat("cuda:", index), properties.name,
                   attribute(cudaDevAttrIntegrated) != 0 ? MemoryKind::Shared : MemoryKind::Gpu},
        .limits = {.computeCapability = 10 * attribute(cudaDevAttrComputeCapabilityMajor) +
                                        attribute(cudaDevAttrComputeCapabilityMinor),
                   .multiprocessors = attribute(cudaDevAttrMultiProcessorCount),
                   .threadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock),
                   .registersPerBlock = attribute(cudaDevAttrMaxRegistersPerBlock),
                   .sharedBytesPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock),
                   .hasWatchdog = attribute(cudaDevAttrKernelExecTimeout) != 0},
        .totalBytes = static_cast<std::int64_t>(properties.totalGlobalMem),
    };
}

int wholeWarps(int threads)
{
    return std::max(warpLanes, threads / warpLanes * warpLanes);
}

/// For cleaning up, where nothing can be done about a failure: after a sticky error every call fails.
template <class Call>
void ignoringErrors(int index, Call call) noexcept
{
    try {
        const CurrentDevice current(index);
        check(call(), "cleaning up");
    } catch (const Error&) {
        return;
    }
}

} // namespace

CurrentDevice::CurrentDevice(int index) : m_index(index)
{
    check(cudaGetDevice(&m_previous), "selecting the GPU");
    if (m_previous != m_index)
        check(cudaSetDevice(m_index), "selecting the GPU");
}

CurrentDevice::~CurrentDevice()
{
    if (m_previous != m_index && cudaSetDevice(m_previous) != cudaSuccess)
        cudaGetLastError();
}

CudaDevice::CudaDevice(int index, std::optional<CudaStream> stream)
    : m_index(index),
      m_gpu(readGpu(index)),
      m_stream(static_cast<cudaStream_t>(stream.value_or(nullptr))),
      m_ownsStream(!stream)
{
    // A stream of our own means that the thread is ours too. Restoring its previous GPU after each call
    // would create a context there, at the cost of hundreds of megabytes on a GPU that nobody asked for.
    if (m_ownsStream)
        check(cudaSetDevice(index), "selecting the GPU");
    describe(probeKernel);
    if (m_ownsStream)
        check(cudaStreamCreateWithFlags(&m_stream, cudaStreamNonBlocking), "creating a stream");
}

CudaDevice::~CudaDevice()
{
    if (m_ownsStream)
        ignoringErrors(m_index, [this] { return cudaStreamDestroy(m_stream); });
}

void* CudaDevice::acquire(std::size_t bytes)
{
    // On some integrated GPUs, asking for more than there is freezes the whole system instead of failing.
    if (info().memory == MemoryKind::Shared && std::cmp_greater(bytes, this->memory().available))
        return nullptr;
    const CurrentDevice current(m_index);
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        return nullptr;
    }
    check(status, "allocating memory");
    return memory;
}

void CudaDevice::release(void* memory, std::size_t /*bytes*/) noexcept
{
    // Queued work may still use the memory, and cudaFree does not promise to wait for it.
    ignoringErrors(m_index, [this] { return cudaStreamSynchronize(m_stream); });
    ignoringErrors(m_index, [memory] { return cudaFree(memory); });
}

DeviceMemory CudaDevice::memory()
{
    const CurrentDevice current(m_index);
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "reading the GPU's free memory");
    auto available = static_cast<std::int64_t>(free);
    // On an integrated GPU, CUDA counts the system's file cache as used, though it would be given up.
    if (info().memory == MemoryKind::Shared)
        available = std::clamp(readHostMemory().available, available, static_cast<std::int64_t>(total));
    return {static_cast<std::int64_t>(total - free), static_cast<std::int64_t>(total), available};
}

void CudaDevice::upload(void* target, const void* hostSource, std::size_t bytes)
{
    transfer(target, hostSource, bytes, cudaMemcpyHostToDevice);
    synchronize(); // Only then is it certain that the source has been read.
}

void CudaDevice::download(void* hostTarget, const void* source, std::size_t bytes)
{
    transfer(hostTarget, source, bytes, cudaMemcpyDeviceToHost);
    synchronize();
}

void CudaDevice::copy(void* target, const void* source, std::size_t bytes)
{
    transfer(target, source, bytes, cudaMemcpyDeviceToDevice);
}

void CudaDevice::fill(void* target, std::uint8_t value, std::size_t bytes)
{
    const CurrentDevice current(m_index);
    if (bytes > 0)
        check(cudaMemsetAsync(target, value, bytes, m_stream), "filling memory");
}

void CudaDevice::synchronize()
{
    const CurrentDevice current(m_index);
    check(cudaStreamSynchronize(m_stream), "waiting for the GPU");
}

void CudaDevice::transfer(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind)
{
    const CurrentDevice current(m_index);
    if (bytes > 0)
        check(cudaMemcpyAsync(target, source, bytes, kind, m_stream), "copying memory");
}

KernelInfo CudaDevice::fitToDevice(const char* name, int threads, const cudaFuncAttributes& attributes)
{
    return {.name = name,
            .registers = attributes.numRegs,
            .sharedBytes = static_cast<int>(attributes.sharedSizeBytes),
            .localBytes = static_cast<int>(attributes.localSizeBytes),
            .mostThreads = attributes.maxThreadsPerBlock,
            .blockThreads = wholeWarps(std::min(threads, attributes.maxThreadsPerBlock))};
}

bool CudaDevice::shrinkBlock(KernelInfo& kernel)
{
    if (kernel.blockThreads == warpLanes)
        return false;
    cudaGetLastError();
    kernel.blockThreads = wholeWarps(kernel.blockThreads / 2);
    return true;
}

} // namespace cuda

std::vector<GpuInfo> listGpus()
{
    std::vector<GpuInfo> gpus(cuda::countGpus());
    for (std::size_t index = 0; index < gpus.size(); ++index)
        gpus[index] = cuda::readGpu(static_cast<int>(index));
    return gpus;
}

std::unique_ptr<Device> openGpu(int index, std::optional<CudaStream> stream)
{
    return std::make_unique<cuda::CudaDevice>(index, stream);
}

} // namespace astarscope
