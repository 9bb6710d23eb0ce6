#include "app/cli/command.h"
#include "core/diagnostics/doctor.h"
#include "core/records/json_object.h"

#include <iostream>

namespace astarscope::app {
namespace {

struct DoctorArguments {
    bool json = false;

    void declare(Options& /*options*/) {}
};

JsonObject toJson(const KernelInfo& kernel)
{
    JsonObject json;
    json.set("name", kernel.name);
    json.set("registers", kernel.registers);
    json.set("block_threads", kernel.blockThreads);
    json.set("most_threads", kernel.mostThreads);
    json.set("shared_bytes", kernel.sharedBytes);
    json.set("local_bytes", kernel.localBytes);
    return json;
}

JsonObject toJson(const CheckResult& check)
{
    JsonObject json;
    json.set("name", check.name);
    json.set("passed", check.passed);
    json.set("detail", check.detail);
    return json;
}

JsonObject toJson(const GpuLimits& limits)
{
    JsonObject json;
    json.set("compute_capability", limits.computeCapability);
    json.set("multiprocessors", limits.multiprocessors);
    json.set("threads_per_block", limits.threadsPerBlock);
    json.set("registers_per_block", limits.registersPerBlock);
    json.set("shared_bytes_per_block", limits.sharedBytesPerBlock);
    json.set("watchdog", limits.hasWatchdog);
    return json;
}

JsonObject toJson(const DeviceCheckup& checkup);

template <class T>
std::vector<JsonObject> toJson(const std::vector<T>& items)
{
    std::vector<JsonObject> objects;
    objects.reserve(items.size());
    for (const T& item : items)
        objects.push_back(toJson(item));
    return objects;
}

JsonObject toJson(const DeviceCheckup& checkup)
{
    JsonObject json;
    json.set("device", checkup.device.id);
    json.set("name", checkup.device.name);
    json.set("memory", checkup.device.memory);
    json.set("total_bytes", checkup.memory.total);
    json.set("available_bytes", checkup.memory.available);
    if (checkup.limits)
        json.set("limits", toJson(*checkup.limits));
    json.set("kernels", toJson(checkup.kernels));
    json.set("checks", toJson(checkup.checks));
    json.set("failure", checkup.failure);
    return json;
}

ExitCode doctor(const DoctorArguments& arguments)
{
    const Checkup checkup = checkUp();
    JsonObject report;
    report.set("healthy", checkup.isHealthy());
    report.set("automatic_choice", checkup.automaticChoice);
    report.set("why_no_gpu", checkup.whyNoGpu);
    report.set("devices", toJson(checkup.devices));
    std::cout << (arguments.json ? report.indented() + '\n' : toText(checkup));
    return checkup.isHealthy() ? ExitCode::Done : ExitCode::DeviceFailure;
}

} // namespace

Command doctorCommand()
{
    return {"doctor", "List the devices and check that they work", doctor};
}

} // namespace astarscope::app
