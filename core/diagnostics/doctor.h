#pragma once

#include "core/device/devices.h"
#include "core/diagnostics/self_check.h"

namespace astarscope {

struct DeviceCheckup {
    DeviceInfo device;
    DeviceMemory memory;
    std::optional<GpuLimits> limits;
    std::vector<KernelInfo> kernels;
    std::vector<CheckResult> checks;
    std::string failure; ///< The error that cut the examination short, if any did.

    bool isHealthy() const;
};

struct Checkup {
    std::vector<DeviceCheckup> devices; ///< The CPU, then each GPU.
    std::string whyNoGpu;               ///< With advice. Empty if there is one.
    std::string automaticChoice;        ///< What "auto" takes, and why.

    /// Having no GPU is healthy; having one that fails is not.
    bool isHealthy() const;
};

/// Lists every device with its limits and kernels, and runs the self-check on it.
Checkup checkUp();

std::string toText(const CheckResult& check);
std::string toText(const Checkup& checkup);

} // namespace astarscope
