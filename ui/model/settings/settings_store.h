#pragma once

#include "ui/model/settings/settings.h"

#include <QObject>

namespace astarscope::ui {

/// The settings in force. An example lends its own, which go when it does unless the user has changed them.
class SettingsStore : public QObject {
    Q_OBJECT

public:
    const Settings& get() const { return m_settings; }
    void set(const Settings& settings);
    void change(const std::function<void(Settings&)>& edit);
    /// Calls `show` now, and after each change for as long as the view lives.
    void observe(QObject* view, const std::function<void(const Settings&)>& show) const;

    void enterExample(Settings example);
    void leaveExample();
    bool isInExample() const { return m_example.has_value(); }
    /// What they would be after leaveExample().
    Settings own() const;

    /// Has the fields apply what is still being typed into them. False if one cannot.
    bool collectEdits();

signals:
    void changed(const Settings& old);
    void collectingEdits(bool& areValid);

private:
    struct Example {
        Settings lent;
        Settings replaced;
    };

    Settings m_settings;
    std::optional<Example> m_example;
};

} // namespace astarscope::ui
