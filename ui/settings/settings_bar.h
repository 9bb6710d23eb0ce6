#pragma once

#include <QToolBar>

#include <optional>

class QComboBox;

namespace astarscope::ui {

class DeviceWatch;
class JobControl;
class SettingsStore;

/// The mode, and the settings that decide most about memory.
class SettingsBar : public QToolBar {
    Q_OBJECT

public:
    SettingsBar(DeviceWatch& devices, SettingsStore& settings, JobControl& jobs);

    const QList<QAction*>& modeActions() const { return m_modeActions; }

signals:
    void rejected(const QString& message);
    void costsChosen();

private:
    void addModes();
    void addField(const QString& label, QWidget* field, const QString& help);
    /// False, with rejected(), if the text is not a size.
    bool applyBudget();
    void showBudget();
    void showDevices();

    DeviceWatch& m_devices;
    SettingsStore& m_settings;
    JobControl& m_jobs;
    QList<QAction*> m_modeActions;
    QComboBox* m_device;
    QComboBox* m_budget;
    std::optional<std::int64_t> m_shownBudget; ///< While it holds, the box keeps the user's own spelling.
};

} // namespace astarscope::ui
