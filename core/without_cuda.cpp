// Takes the place of the engine's cuda/ folders in a build that has no CUDA Toolkit.

#include "core/device/device_error.h"
#include "core/device/devices.h"
#include "core/search/kernels.h"

namespace astarscope {
namespace {

[[noreturn]] void refuse()
{
    throw DeviceError(DeviceFault::NotBuilt, "");
}

} // namespace

std::vector<GpuInfo> listGpus()
{
    refuse();
}

std::unique_ptr<Device> openGpu(int /*index*/, std::optional<CudaStream> /*stream*/)
{
    refuse();
}

std::unique_ptr<SearchKernels> makeCudaSearchKernels(Device& /*device*/)
{
    refuse();
}

std::vector<KernelInfo> describeCudaSearchKernels(Device& /*device*/)
{
    refuse();
}

} // namespace astarscope
