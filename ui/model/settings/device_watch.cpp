#include "ui/model/settings/device_watch.h"

#include "core/base/errors.h"
#include "core/device/devices.h"

namespace astarscope::ui {
namespace {

std::vector<DeviceInfo> gpusOrNone()
{
    std::vector<DeviceInfo> devices;
    try {
        for (const GpuInfo& gpu : listGpus())
            devices.push_back(gpu.device);
    } catch (const Error&) {
        return {}; // The automatic choice gives the reason.
    }
    return devices;
}

} // namespace

void DeviceWatch::identify(const std::string& request)
{
    m_choice.reset();
    m_tasks.replace([this, request](const TaskLink& link) {
        link.post([this, gpus = gpusOrNone()] {
            m_gpus = gpus;
            emit changed();
        });
        const ChosenDevice chosen = chooseDevice(request);
        link.post([this, choice = Choice{chosen.device->info(), chosen.reason}] {
            m_choice = choice;
            emit changed();
        });
    });
}

} // namespace astarscope::ui
