#pragma once

#include "core/settings/setting.h"

#include <QWidget>

#include <functional>

class QLineEdit;

namespace astarscope::ui {

class Notices;
class SettingsStore;
struct Settings;

/// A field for each of the settings, or of those that are wanted, made from their descriptions alone.
class SettingsForm : public QWidget {
    Q_OBJECT

public:
    SettingsForm(const std::vector<Setting>& settings, Notices& notices,
                 const std::function<bool(const Setting&)>& isWanted = {});

    /// Shows the values at `place` in the store, and edits them there.
    void bind(SettingsStore& store, SettingValues& (*place)(Settings&));

    /// Has the store's collectEdits() take what is still being typed here. bind() does that too.
    void collectWith(const SettingsStore& store);
    void setValues(const SettingValues& values);

signals:
    /// All the values, with those that have no field here.
    void edited(const SettingValues& values);
    void valuesSet();

private:
    QWidget* makeSwitch(const Setting& setting);
    QWidget* makeChoice(const Setting& setting);
    QLineEdit* makeLine(const Setting& setting);
    QWidget* withSlider(const Setting& setting, QLineEdit* line);
    QString valueOf(const Setting& setting) const;
    bool take(const Setting& setting, const QString& value);

    Notices& m_notices;
    SettingValues m_values;
    std::vector<std::function<bool()>> m_takeTyped;
};

} // namespace astarscope::ui
