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

JsonObject toJson(const DeviceDiagnosis& diagnosis);

template <class T>
std::vector<JsonObject> toJson(const std::vector<T>& items)
{
    std::vector<JsonObject> objects;
    objects.reserve(items.size());
    for (const T& item : items)
        objects.push_back(toJson(item));
    return objects;
}

JsonObject toJson(const DeviceDiagnosis& diagnosis)
{
    JsonObject json;
    json.set("device", diagnosis.device.id);
    json.set("name", diagnosis.device.name);
    json.set("memory", diagnosis.device.memory);
    json.set("total_bytes", diagnosis.memory.total);
    json.set("available_bytes", diagnosis.memory.available);
    if (diagnosis.limits)
        json.set("limits", toJson(*diagnosis.limits));
    json.set("kernels", toJson(diagnosis.kernels));
    json.set("checks", toJson(diagnosis.checks));
    json.set("failure", diagnosis.failure);
    return json;
}

ExitCode doctor(const DoctorArguments& arguments)
{
    const Diagnosis diagnosis = diagnose();
    JsonObject report;
    report.set("healthy", diagnosis.isHealthy());
    report.set("automatic_choice", diagnosis.automaticChoice);
    report.set("why_no_gpu", diagnosis.whyNoGpu);
    report.set("devices", toJson(diagnosis.devices));
    std::cout << (arguments.json ? report.indented() + '\n' : toText(diagnosis));
    return diagnosis.isHealthy() ? ExitCode::Done : ExitCode::DeviceFailure;
}

} // namespace

Command doctorCommand()
{
    return {"doctor", "List the devices and check that they work", doctor};
}

} // namespace astarscope::app
