#include "core/device/device_error.h"

#include "core/base/text.h"

namespace astarscope {
namespace {

struct Explanation {
    std::string_view cause;
    std::string_view advice;
};

Explanation explain(DeviceFault fault)
{
    switch (fault) {
    case DeviceFault::NotBuilt:
        return {"this build has no CUDA code", "Install the CUDA Toolkit and build again, or use the CPU."};
    case DeviceFault::NoDriver:
        return {"no NVIDIA driver is installed",
                "Install one (in a container, pass the GPU through), or use the CPU."};
    case DeviceFault::OldDriver:
        return {"the NVIDIA driver is too old for this build, or only partly updated",
                "Update the driver and reboot, or build with a toolkit that it supports."};
    case DeviceFault::NoDevice:
        return {"no such CUDA device is usable",
                "Check nvidia-smi and CUDA_VISIBLE_DEVICES, or use the CPU."};
    case DeviceFault::NoKernelImage:
        return {
            "this build has no code for the GPU's architecture",
            "Build again on this machine, or name the architecture in CMAKE_CUDA_ARCHITECTURES. A Pascal or "
            "Volta GPU, such as a GTX 1080 or V100, needs a build with CUDA 12, and no older GPU works."};
    case DeviceFault::LaunchResources:
        return {"a kernel needs more registers or threads than the GPU gives one block",
                "Memory is not the cause, so a smaller batch will not help. Compare the kernels with the "
                "limits in 'astarscope doctor', and avoid device debug builds."};
    case DeviceFault::Timeout:
        return {"the display's watchdog stopped a kernel",
                "The GPU is lost until AstarScope restarts. Use a GPU that drives no display, or the CPU."};
    case DeviceFault::KernelCrash:
        return {"a kernel crashed",
                "The GPU is lost until AstarScope restarts. Use the CPU meanwhile, and report this with the "
                "output of 'astarscope doctor'."};
    case DeviceFault::Other:
        break;
    }
    return {"a CUDA call failed", "Run 'astarscope doctor', or use the CPU."};
}

std::string message(DeviceFault fault, const std::string& detail)
{
    const Explanation explanation = explain(fault);
    return concat(explanation.cause, detail.empty() ? "" : concat(" (", detail, ")"), ". ",
                  explanation.advice);
}

} // namespace

DeviceError::DeviceError(DeviceFault fault, const std::string& detail)
    : Error(message(fault, detail)), m_fault(fault)
{
}

std::string_view describe(DeviceFault fault)
{
    return explain(fault).cause;
}

} // namespace astarscope
