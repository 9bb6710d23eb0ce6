#pragma once

#include "core/base/enum_names.h"
#include "core/base/errors.h"

#include <string>

namespace astarscope {

/// Why a device failed. Running out of memory is not among these: that is OutOfMemory.
enum class DeviceFault {
    NotBuilt,
    NoDriver,
    OldDriver,
    NoDevice,
    NoKernelImage,
    LaunchResources,
    Timeout,
    KernelCrash,
    Other,
};

constexpr Names<9> enumNames(DeviceFault)
{
    return {"not_built",        "no_driver", "old_driver",   "no_device", "no_kernel_image",
            "launch_resources", "timeout",   "kernel_crash", "other"};
}

/// what() is the cause followed by advice.
class DeviceError : public Error {
public:
    /// `detail` says what was being done and what the driver answered; it may be empty.
    DeviceError(DeviceFault fault, const std::string& detail);

    DeviceFault fault() const { return m_fault; }

    /// Whether the GPU is lost to this process until it restarts.
    bool isSticky() const { return m_fault == DeviceFault::Timeout || m_fault == DeviceFault::KernelCrash; }

private:
    DeviceFault m_fault;
};

/// The cause in a few words, such as "no NVIDIA driver is installed".
std::string_view describe(DeviceFault fault);

} // namespace astarscope
