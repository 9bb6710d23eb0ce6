#pragma once

#include "ui/common/task_group.h"

#include <array>

namespace astarscope::ui {

class ActiveModel;
class JobControl;
class MapDocument;
class MapList;
class SettingsStore;

inline constexpr std::array modelExtensions{".safetensors", ".ckpt", ".pt", ".pth"};

/// Finds out in the background what a path holds, and hands that to the part that shows it. A file that
/// cannot be used leaves the map and the runs as they were.
class FileOpener : public QObject {
    Q_OBJECT

public:
    FileOpener(JobControl& jobs, MapDocument& document, MapList& maps, SettingsStore& settings,
               ActiveModel& model);

    /// Opens run files together, or else the first map, folder or model.
    void open(const QStringList& paths);
    void cancel();
    const TaskGroup& tasks() const { return m_tasks; }

signals:
    void opened(const QString& path);

private:
    void openFolder(const QString& folder);
    void openMap(const QString& path);
    void openModel(const QString& path);
    void openRuns(const QStringList& paths);

    JobControl& m_jobs;
    MapDocument& m_document;
    MapList& m_maps;
    SettingsStore& m_settings;
    ActiveModel& m_model;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
