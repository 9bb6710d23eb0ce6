#include "core/diagnostics/doctor.h"

#include "core/base/text.h"
#include "core/device/device_error.h"
#include "core/networks/kernels.h"
#include "core/search/kernels.h"

#include <algorithm>

namespace astarscope {
namespace {

void examine(DeviceCheckup& checkup)
{
    try {
        const std::unique_ptr<Device> device = chooseDevice(checkup.device.id).device;
        checkup.memory = device->memory();
        if (checkup.limits) {
            checkup.kernels = describeCudaSearchKernels(*device);
            std::ranges::move(describeCudaNetworkKernels(*device), std::back_inserter(checkup.kernels));
        }
        checkup.checks = runSelfCheck(*device);
    } catch (const Error& error) {
        checkup.failure = error.what();
    }
}

std::string column(const std::string& text, std::size_t width)
{
    return text + std::string(width - std::min(width - 1, text.size()), ' ');
}

std::string describeLimits(const GpuLimits& limits)
{
    return concat("  Compute capability ", limits.computeCapability / 10, ".", limits.computeCapability % 10,
                  ", ", counted(limits.multiprocessors, "multiprocessor"),
                  limits.hasWatchdog ? ", a" : ", no", " display watchdog\n  A block may have ",
                  groupDigits(limits.threadsPerBlock), " threads, ", groupDigits(limits.registersPerBlock),
                  " registers and ", formatBytes(limits.sharedBytesPerBlock), " of on-chip shared memory\n");
}

std::string describeKernels(const std::vector<KernelInfo>& kernels)
{
    std::string text = "  kernel          registers  block  largest block  shared B  local B\n";
    for (const KernelInfo& kernel : kernels) {
        text += concat("  ", column(kernel.name, 16), column(toText(kernel.registers), 11),
                       column(toText(kernel.blockThreads), 7), column(toText(kernel.mostThreads), 15),
                       column(toText(kernel.sharedBytes), 10), kernel.localBytes, "\n");
    }
    return text;
}

std::string describeDevice(const DeviceCheckup& checkup)
{
    std::string text = concat(checkup.device.id, ": ", checkup.device.name, "\n");
    if (checkup.memory.total > 0) {
        text += concat("  ", formatBytes(checkup.memory.available), " of ", formatBytes(checkup.memory.total),
                       " ", nameOf(checkup.device.memory), " available\n");
    }
    if (checkup.limits)
        text += describeLimits(*checkup.limits);
    if (!checkup.kernels.empty())
        text += describeKernels(checkup.kernels);
    for (const CheckResult& check : checkup.checks)
        text += concat("  ", toText(check), "\n");
    if (!checkup.failure.empty())
        text += concat("  FAILED  ", checkup.failure, "\n");
    return text;
}

} // namespace

bool DeviceCheckup::isHealthy() const
{
    return failure.empty() && std::ranges::all_of(checks, &CheckResult::passed);
}

bool Checkup::isHealthy() const
{
    return std::ranges::all_of(devices, &DeviceCheckup::isHealthy);
}

Checkup checkUp()
{
    Checkup checkup;
    checkup.devices.push_back({.device = openCpu()->info()});
    try {
        for (const GpuInfo& gpu : listGpus())
            checkup.devices.push_back({.device = gpu.device, .limits = gpu.limits});
    } catch (const Error& error) {
        checkup.whyNoGpu = error.what();
    }
    checkup.automaticChoice = describe(chooseDevice("auto"));
    for (DeviceCheckup& device : checkup.devices)
        examine(device);
    return checkup;
}

std::string toText(const CheckResult& check)
{
    return concat(check.passed ? "ok      " : "FAILED  ", check.name, ": ", check.detail);
}

std::string toText(const Checkup& checkup)
{
    std::string text;
    for (const DeviceCheckup& device : checkup.devices)
        text += describeDevice(device) + "\n";
    if (!checkup.whyNoGpu.empty())
        text += concat("No GPU: ", checkup.whyNoGpu, "\n");
    return concat(text, "--device auto takes ", checkup.automaticChoice, ".\n");
}

} // namespace astarscope
