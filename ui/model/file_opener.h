#pragma once

#include "ui/common/task_group.h"

#include <array>

namespace astarscope {
struct TrainingStart;
}

namespace astarscope::ui {

struct Workbench;

inline constexpr std::array modelExtensions{".safetensors", ".ckpt", ".pt", ".pth"};

/// Finds out in the background what a path holds, and hands that to the screen that shows it. A file that
/// cannot be used leaves the map and the runs as they were.
class FileOpener : public QObject {
    Q_OBJECT

public:
    explicit FileOpener(Workbench& workbench) : m_workbench(workbench) {}

    /// Opens run files and snapshots together, or else the first map, folder, scenario, file of rows or
    /// model. While Compare is in front, it takes the models, and a folder or an archive as its data.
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
    void openRows(const QString& path);
    void compareOn(const QString& data);
    void addToComparison(const QStringList& models);
    void showMaps(const QString& folder, const QStringList& maps);
    void takeAsData(const QString& folder);
    void fillForm(const TrainingStart& training, const QString& runFile);

    Workbench& m_workbench;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
