#pragma once

#include <QWidget>

#include <optional>

class QComboBox;

namespace astarscope::ui {

class ActiveModel;
class DeviceWatch;
class Notices;
class SettingsStore;

/// The few settings that decide most about a job, in a row.
class JobFields : public QWidget {
    Q_OBJECT

public:
    enum class Planner { Offered, NotOffered };
    enum class EngineChoice { Offered, NotOffered };

    JobFields(SettingsStore& settings, const DeviceWatch& devices, Notices& notices, Planner planner,
              EngineChoice engine = EngineChoice::Offered);

    /// After the planner, a choice of its model, which is there while that is a learned one.
    void offerModels(ActiveModel& model);

signals:
    void plannerChosen();

private:
    void addField(const QString& label, QWidget* field, const QString& help);
    /// False if the text is not a size.
    bool applyBudget();
    void showBudget();
    void showDevices();

    SettingsStore& m_settings;
    const DeviceWatch& m_devices;
    Notices& m_notices;
    QComboBox* m_device;
    QComboBox* m_budget;
    std::optional<std::int64_t> m_shownBudget; ///< While it holds, the box keeps the user's own spelling.
};

} // namespace astarscope::ui
