#pragma once

#include "core/device/device.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace astarscope {

/// A cudaStream_t, without the CUDA headers. Null is CUDA's default stream.
using CudaStream = void*;

struct GpuLimits {
    int computeCapability = 0; ///< 86 for 8.6
    int multiprocessors = 0;
    int threadsPerBlock = 0;
    int registersPerBlock = 0;
    int sharedBytesPerBlock = 0;
    bool hasWatchdog = false;
};

struct GpuInfo {
    DeviceInfo device;
    GpuLimits limits;
    std::int64_t totalBytes = 0;
};

/// What a kernel needs on one GPU, and the block that it is launched with there.
struct KernelInfo {
    std::string name;
    int registers = 0; ///< For each thread.
    int sharedBytes = 0;
    int localBytes = 0;
    int mostThreads = 0;
    int blockThreads = 0;
};

/// Throws DeviceError, which says why, if there is none.
std::vector<GpuInfo> listGpus();

/// Uses every core that the process may, unless `threads` is given.
std::unique_ptr<Device> openCpu(std::optional<int> threads = std::nullopt);

/// Queues its work on `stream`, which stays the caller's, or else on a stream of its own.
/// Throws DeviceError if the GPU cannot run this build's kernels.
std::unique_ptr<Device> openGpu(int index, std::optional<CudaStream> stream = std::nullopt);

struct ChosenDevice {
    std::unique_ptr<Device> device;
    std::string reason; ///< Why "auto" took this device; empty if it was asked for by name.
};

/// Opens "cpu", "cuda", "cuda:N" or "auto": the first usable GPU, else the CPU.
ChosenDevice chooseDevice(std::string_view request);

/// "cpu (no NVIDIA driver is installed)"
std::string describe(const ChosenDevice& chosen);

/// 80% of the memory that is available on the device now.
std::int64_t defaultBudget(Device& device);

} // namespace astarscope
