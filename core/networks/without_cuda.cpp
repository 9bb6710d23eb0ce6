// Takes the place of cuda/ in a build that has no CUDA Toolkit.

#include "core/device/device_error.h"
#include "core/device/devices.h"
#include "core/networks/kernels.h"

namespace astarscope {

std::unique_ptr<NetworkKernels> makeCudaNetworkKernels(Device& /*device*/, bool /*mayUseCublas*/)
{
    throw DeviceError(DeviceFault::NotBuilt, "");
}

bool startsCublas(Device& /*device*/)
{
    return false;
}

std::vector<KernelInfo> describeCudaNetworkKernels(Device& /*device*/)
{
    throw DeviceError(DeviceFault::NotBuilt, "");
}

} // namespace astarscope
