#pragma once

#include "core/training/dataset.h"
#include "ui/common/task_group.h"
#include "ui/model/settings/settings.h"

#include <QTimer>

namespace astarscope {
struct DataOverview;
}

namespace astarscope::ui {

class SettingsStore;

/// Throws TaskStopped if the task is, and otherwise what reading does.
Dataset readTrainingData(const Settings& settings, const TaskLink& link);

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
    std::optional<std::tuple<std::string, SettingValues, Moves>>
        m_source; ///< All that the overview depends on.
    std::shared_ptr<const DataOverview> m_overview;
    QString m_error;
    QTimer m_delay;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
