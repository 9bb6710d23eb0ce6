#pragma once

#include "core/device/device.h"
#include "ui/common/task_group.h"

#include <optional>

namespace astarscope::ui {

/// Finds out in the background what devices there are, and what the chosen one turns out to be.
class DeviceWatch : public QObject {
    Q_OBJECT

public:
    struct Choice {
        DeviceInfo info;
        std::string reason;
    };

    void identify(const std::string& request);

    const std::optional<Choice>& choice() const { return m_choice; }
    const std::vector<DeviceInfo>& gpus() const { return m_gpus; }
    const TaskGroup& tasks() const { return m_tasks; }

signals:
    void changed();

private:
    std::optional<Choice> m_choice;
    std::vector<DeviceInfo> m_gpus;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
