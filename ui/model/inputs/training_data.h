#pragma once

#include "core/maps/dataset.h"
#include "ui/common/task_group.h"
#include "ui/model/settings/settings.h"

#include <QTimer>

namespace astarscope {
struct DataOverview;
}

namespace astarscope::ui {

class SettingsStore;

/// Throws TaskStopped if the task is, and otherwise what reading does.
Dataset readChosenData(const Settings& settings, const Model* resumed, const TaskLink& link);

/// What was skipped, and then what was doubtful.
QStringList warningsOf(const Dataset& data);

/// Reads in the background the data that the settings name, so that it can be seen before anything runs.
class DataPreview : public QObject {
    Q_OBJECT

public:
    explicit DataPreview(const SettingsStore& settings);

    /// Reading is slow, so it follows the settings only while somebody looks.
    void setWatched(bool isWatched);
    void stop();

    bool isReading() const { return m_delay.isActive() || m_tasks.isBusy(); }
    /// Null while it is read, and if it cannot be; error() then says why.
    const std::shared_ptr<const DataOverview>& overview() const { return m_overview; }
    const QString& error() const { return m_error; }

signals:
    void changed();

private:
    void catchUp();
    void read();

    const SettingsStore& m_settings;
    bool m_isWatched = false;
    /// All that the overview depends on.
    std::optional<std::tuple<std::string, SettingValues, std::optional<Moves>, std::optional<int>>> m_source;
    std::shared_ptr<const DataOverview> m_overview;
    QString m_error;
    QTimer m_delay;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
