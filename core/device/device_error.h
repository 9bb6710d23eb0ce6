#pragma once

#include "core/base/errors.h"

#include <string>
#include <string_view>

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

/// what() is the cause followed by advice.
class DeviceError : public Error {
public:
    /// `detail` says what was being done and what the driver answered; it may be empty.
    DeviceError(DeviceFault fault, const std::string& detail);

    DeviceFault fault() const { return m_fault; }

private:
    DeviceFault m_fault;
};

/// The cause in a few words, such as "no NVIDIA driver is installed".
std::string_view describe(DeviceFault fault);

} // namespace astarscope
