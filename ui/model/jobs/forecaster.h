#pragma once

#include "core/jobs/forecast.h"
#include "ui/common/headline.h"
#include "ui/common/task_group.h"
#include "ui/model/settings/settings.h"

namespace astarscope::ui {

/// Works out in the background what the next jobs of a screen would take.
class Forecaster : public QObject {
    Q_OBJECT

public:
    using Work = std::function<std::vector<Forecast>(Device& device, std::int64_t budget)>;

    /// For the device and the budget of the settings. Jobs that could not start have no forecast; starting
    /// them says why.
    void start(const Settings& settings, Work work);
    void clear();

    /// With their names: one for each of our jobs, and then one for the published code if that could do the
    /// same.
    std::vector<std::pair<QString, Headline>> headlines() const;

signals:
    void changed();

private:
    std::vector<Forecast> m_forecasts;
    QString m_note;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
