#pragma once

#include "core/device/device.h"
#include "core/formats/map_file.h"
#include "core/networks/model.h"
#include "ui/model/player.h"
#include "ui/model/session.h"
#include "ui/model/task_group.h"

namespace astarscope::ui {

struct FigureOptions;

struct Settings {
    std::vector<Engine> engines{Engine::Sparse}; ///< Each gets a run of its own, under its own budget.
    Moves moves = Moves::Moore;
    double gRatio = 0.5;
    bool backward = true;
    bool learned = false; ///< Costs come from the model that was opened, or else the bundled one.
    std::string device = "auto";
    std::optional<std::int64_t> budget; ///< The device's default if unset.

    friend bool operator==(const Settings&, const Settings&) = default;
};

/// What the device in the settings turned out to be.
struct DeviceChoice {
    DeviceInfo info;
    std::string reason;
    std::int64_t defaultBudget = 0;
};

struct OpenMap {
    std::string name;
    OccupancyMap map;
    Endpoints endpoints;
    std::string description; ///< How it was read.
};

/// What the window does, without its widgets. Anything slow happens in the background. A file or a point that
/// cannot be used leaves the map and the runs as they were.
class Workbench : public QObject {
    Q_OBJECT

public:
    Workbench();

    Session& session() { return m_session; }
    Player& player() { return m_player; }

    const Settings& settings() const { return m_settings; }
    void setSettings(const Settings& settings);

    /// Whether the runs on show were made with other settings.
    bool hasPendingSettings() const { return m_map && m_settings != m_settingsOfRuns; }

    /// Null while run files are on show.
    const OpenMap* map() const { return m_map.get(); }
    const std::optional<DeviceChoice>& device() const { return m_device; }
    const std::vector<DeviceInfo>& gpus() const { return m_gpus; }

    /// Whether a job is running or a run file is being followed.
    bool isRunning() const { return m_runTasks.isBusy(); }

    /// Searches the bundled map with both engines, under a budget that the dense one runs out of.
    void openExample();

    /// Opens run files together, or else the first map or model.
    void open(const QStringList& paths);

    void setEndpoints(const Endpoints& endpoints);
    void run();
    void stop();

    /// Whether the run in focus was made here and has ended.
    bool canSaveRun() const;
    void saveRun(const QString& path);

    /// The memory per step, as PNG, PDF, SVG or CSV by the path's extension.
    void exportPlot(const QString& path, const FigureOptions& options);

signals:
    void settingsChanged();
    void mapChanged();
    void deviceChanged();
    void runningChanged(bool isRunning);
    void runsReplaced();
    void saved(const QString& path);
    void failed(const QString& message);

    /// A job's device failed. The CPU would still run it.
    void deviceFailed(const QString& message);

private:
    void loadMap(std::string name, std::function<MapReading()> read, std::function<void()> then);
    void openModel(const std::filesystem::path& path);
    void openRuns(const QStringList& paths);
    void replaceRuns(int count, Session::Start start);
    void followRun(const QStringList& paths, int index);
    void startJobs(double playSeconds);
    void startJob(int index, Engine engine);
    void identifyDevice();
    void leaveExample();
    void saveInBackground(const QString& path, std::function<void()> save);

    Session m_session;
    Player m_player{m_session};
    Settings m_settings;
    Settings m_settingsOfRuns;
    bool m_hasExampleEngines = false;
    bool m_hasExampleBudget = false;
    std::shared_ptr<const OpenMap> m_map;
    std::shared_ptr<const Model> m_model; ///< Null for the bundled one.
    std::optional<DeviceChoice> m_device;
    std::vector<DeviceInfo> m_gpus;
    std::vector<std::vector<Record>> m_records; ///< Of each run made here, for saveRun().

    // Last, so that their tasks end before anything that those use.
    TaskGroup m_deviceTasks;
    TaskGroup m_openTasks;
    TaskGroup m_runTasks;
    TaskGroup m_saveTasks;
};

} // namespace astarscope::ui
