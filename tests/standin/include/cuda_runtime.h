// Takes the place of CUDA's own header, so that a host compiler builds the project's kernels and launch
// code unchanged. It declares only what they use. The names are CUDA's.
// NOLINTBEGIN(bugprone-sizeof-expression, readability-identifier-naming, *-c-arrays)
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

#define STANDIN_ERRORS(X)                                                                                    \
    X(cudaSuccess, 0)                                                                                        \
    X(cudaErrorInvalidValue, 1)                                                                              \
    X(cudaErrorMemoryAllocation, 2)                                                                          \
    X(cudaErrorInvalidConfiguration, 9)                                                                      \
    X(cudaErrorStubLibrary, 34)                                                                              \
    X(cudaErrorInsufficientDriver, 35)                                                                       \
    X(cudaErrorCallRequiresNewerDriver, 36)                                                                  \
    X(cudaErrorDevicesUnavailable, 46)                                                                       \
    X(cudaErrorInvalidDeviceFunction, 98)                                                                    \
    X(cudaErrorNoDevice, 100)                                                                                \
    X(cudaErrorInvalidDevice, 101)                                                                           \
    X(cudaErrorInvalidKernelImage, 200)                                                                      \
    X(cudaErrorNoKernelImageForDevice, 209)                                                                  \
    X(cudaErrorECCUncorrectable, 214)                                                                        \
    X(cudaErrorUnsupportedPtxVersion, 222)                                                                   \
    X(cudaErrorInvalidResourceHandle, 400)                                                                   \
    X(cudaErrorIllegalAddress, 700)                                                                          \
    X(cudaErrorLaunchOutOfResources, 701)                                                                    \
    X(cudaErrorLaunchTimeout, 702)                                                                           \
    X(cudaErrorAssert, 710)                                                                                  \
    X(cudaErrorHardwareStackError, 714)                                                                      \
    X(cudaErrorIllegalInstruction, 715)                                                                      \
    X(cudaErrorMisalignedAddress, 716)                                                                       \
    X(cudaErrorInvalidAddressSpace, 717)                                                                     \
    X(cudaErrorInvalidPc, 718)                                                                               \
    X(cudaErrorLaunchFailure, 719)                                                                           \
    X(cudaErrorSystemDriverMismatch, 803)                                                                    \
    X(cudaErrorCompatNotSupportedOnDevice, 804)

#define STANDIN_ENUMERATOR(name, value) name = (value),
enum cudaError_t { STANDIN_ERRORS(STANDIN_ENUMERATOR) };

enum cudaMemcpyKind { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };

enum cudaDeviceAttr {
    cudaDevAttrMaxThreadsPerBlock = 1,
    cudaDevAttrMaxSharedMemoryPerBlock = 8,
    cudaDevAttrMaxRegistersPerBlock = 12,
    cudaDevAttrMultiProcessorCount = 16,
    cudaDevAttrKernelExecTimeout = 17,
    cudaDevAttrIntegrated = 18,
    cudaDevAttrComputeCapabilityMajor = 75,
    cudaDevAttrComputeCapabilityMinor = 76,
};

struct cudaDeviceProp {
    char name[256];
    std::size_t totalGlobalMem;
};

struct cudaFuncAttributes {
    std::size_t sharedSizeBytes;
    std::size_t localSizeBytes;
    int maxThreadsPerBlock;
    int numRegs;
};

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth)
    {
    }
};

struct __attribute__((aligned(16), may_alias)) float4 {
    float x, y, z, w;
};

using cudaStream_t = struct CUstream_st*;
constexpr unsigned cudaStreamNonBlocking = 1;

const char* cudaGetErrorName(cudaError_t error);
cudaError_t cudaGetLastError();
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* target, int value, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel);

namespace standin {

struct Launch {
    dim3 grid;
    dim3 block;
    std::function<void()> thread;
    std::vector<std::uintptr_t>
        argumentWords; ///< The kernel may touch only the allocations that these point into.
};

cudaError_t enqueue(Launch launch, cudaStream_t stream);

template <class T>
const T& noteWords(const void* argument, std::vector<std::uintptr_t>& words)
{
    static_assert(std::is_trivially_copyable_v<T>, "kernel arguments are copied as bytes");
    for (std::size_t offset = 0; offset + sizeof(void*) <= sizeof(T); offset += sizeof(void*))
        std::memcpy(&words.emplace_back(), static_cast<const char*>(argument) + offset, sizeof(void*));
    return *static_cast<const T*>(argument);
}

template <class... Parameters>
Launch bind(void (*kernel)(Parameters...), void** arguments, Launch launch)
{
    const auto next = [&] { return *arguments++; };
    const std::tuple<Parameters...> copies{noteWords<Parameters>(next(), launch.argumentWords)...};
    launch.thread = [kernel, copies] { std::apply(kernel, copies); };
    return launch;
}

/// A place in a kernel's source.
struct Site {
    const char* file;
    int line;

    static Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE())
    {
        return {file, line};
    }
};

enum class Collective { BlockBarrier, WarpBarrier, Ballot, Shuffle };

/// Suspends the calling thread until the others that `mask` names arrive at the same site.
std::uint64_t meet(Collective kind, Site site, unsigned mask, std::uint64_t value = 0,
                   unsigned sourceLane = 0);

} // namespace standin

/// Takes a `const Function*`, as the toolkits before 12.6 do.
template <class Function>
cudaError_t cudaLaunchKernel(const Function* kernel, dim3 grid, dim3 block, void** arguments,
                             std::size_t /*dynamicSharedBytes*/, cudaStream_t stream)
{
    return standin::enqueue(standin::bind(kernel, arguments, {grid, block}), stream);
}

// Device code.

#define __global__
#define __device__
#define __launch_bounds__(...)
// Blocks run one at a time, so a static will do. The section lets each block start with garbage in it.
#define __shared__ __attribute__((section("standin_shared"))) static

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

inline void __syncthreads(standin::Site site = standin::Site::here())
{
    standin::meet(standin::Collective::BlockBarrier, site, ~0U);
}

inline void __syncwarp(unsigned mask = ~0U, standin::Site site = standin::Site::here())
{
    standin::meet(standin::Collective::WarpBarrier, site, mask);
}

inline unsigned __ballot_sync(unsigned mask, bool vote, standin::Site site = standin::Site::here())
{
    return standin::meet(standin::Collective::Ballot, site, mask, vote ? 1 : 0);
}

template <class T>
T __shfl_sync(unsigned mask, T value, int lane, standin::Site site = standin::Site::here())
{
    static_assert(std::is_arithmetic_v<T>);
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    bits = standin::meet(standin::Collective::Shuffle, site, mask, bits, lane & 31);
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int laneMask, standin::Site site = standin::Site::here())
{
    return __shfl_sync(mask, value, static_cast<int>(threadIdx.x) ^ laneMask, site);
}

inline int __popc(unsigned bits)
{
    return std::popcount(bits);
}

inline int __ffs(int bits)
{
    return __builtin_ffs(bits);
}

// A thread is interrupted only where it meets others, so plain updates are atomic.

template <class T>
T atomicAdd(T* address, T value)
{
    return std::exchange(*address, *address + value);
}

template <class T>
T atomicMin(T* address, T value)
{
    return std::exchange(*address, value < *address ? value : *address);
}

// NOLINTEND(bugprone-sizeof-expression, readability-identifier-naming, *-c-arrays)
