#pragma once

#include <QToolBar>

#include <optional>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;

namespace astarscope::ui {

class Workbench;

/// Edits the workbench's settings, and shows them when something else changes them.
class SettingsBar : public QToolBar {
    Q_OBJECT

public:
    explicit SettingsBar(Workbench& workbench);

    /// Takes a budget that is still being typed. False, with rejected(), if it is not a size.
    bool applyBudget();

signals:
    void rejected(const QString& message);

private:
    void addField(const QString& label, QWidget* field, const QString& help);
    void showSettings();
    void showDevices();
    void applyChoices();

    Workbench& m_workbench;
    QComboBox* m_engine;
    QComboBox* m_moves;
    QDoubleSpinBox* m_gRatio;
    QCheckBox* m_backward;
    QCheckBox* m_learned;
    QComboBox* m_device;
    QComboBox* m_budget;
    std::optional<std::int64_t> m_shownBudget; ///< While it holds, the box keeps the user's own spelling.
};

} // namespace astarscope::ui
