#include "core/device/cuda/cuda_error.h"

#include "core/base/text.h"
#include "core/device/device_error.h"
#include "core/memory/out_of_memory.h"

namespace astarscope::cuda {
namespace {

bool hasDriver()
{
    int version = 0;
    return cudaDriverGetVersion(&version) == cudaSuccess && version > 0;
}

DeviceFault faultOf(cudaError_t status)
{
    switch (status) {
    case cudaErrorInsufficientDriver: // CUDA says this of an absent driver too.
        return hasDriver() ? DeviceFault::OldDriver : DeviceFault::NoDriver;
    case cudaErrorStubLibrary:
        return DeviceFault::NoDriver;
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorCallRequiresNewerDriver:
        return DeviceFault::OldDriver;
    case cudaErrorNoDevice:
    case cudaErrorInvalidDevice:
    case cudaErrorDevicesUnavailable:
        return DeviceFault::NoDevice;
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorInvalidKernelImage:
        return DeviceFault::NoKernelImage;
    case cudaErrorLaunchOutOfResources:
        return DeviceFault::LaunchResources;
    case cudaErrorLaunchTimeout:
        return DeviceFault::Timeout;
    case cudaErrorIllegalAddress:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorECCUncorrectable:
        return DeviceFault::KernelCrash;
    default:
        return DeviceFault::Other;
    }
}

} // namespace

void fail(cudaError_t status, std::string_view action)
{
    cudaGetLastError();
    if (status == cudaErrorMemoryAllocation) {
        throw OutOfMemory(concat("Out of memory: the GPU has no room for what its driver needs (", action,
                                 "). Close other programs that use it, or lower the budget."));
    }
    throw DeviceError(faultOf(status), concat(action, ": ", cudaGetErrorName(status)));
}

} // namespace astarscope::cuda
