#pragma once

#include "ui/model/jobs/training_control.h"

#include <QElapsedTimer>
#include <QTimer>

namespace astarscope {
struct MapOptions;
}

namespace astarscope::ui {

class ActiveModel;
class MapDocument;
class Notices;
class Player;
class SettingsStore;

enum class Mode { Search, Train };

/// What an action would put an end to.
enum class AtRisk { Training, Edits, Everything };

/// Decides what the session shows: searches of the open map, a training, or run files.
class JobControl : public QObject {
    Q_OBJECT

public:
    JobControl(Session& session, Player& player, MapDocument& document, SettingsStore& settings,
               ActiveModel& model, Notices& notices);

    TrainingControl& training() { return m_training; }
    const TaskGroup& tasks() const { return m_runTasks; }

    Mode mode() const { return m_mode; }
    void setMode(Mode mode);

    /// Whether the runs on show, but for the pinned ones, are searches of the open map.
    bool showsDocument() const { return m_showsDocument; }
    /// Whether they were made with other settings than those in force.
    bool hasPendingSettings() const;
    /// Whether a job is running or about to follow an edit, or a run file is being followed.
    bool isRunning() const
    {
        return m_runTasks.isBusy() || m_editTimer.isActive() || m_training.tasks().isBusy();
    }
    /// The map and the ends of the run in focus.
    Problem problemInFocus() const;

    /// Calls `proceed` at once if no work would be lost, and otherwise asks first.
    void unlessWorkIsLost(AtRisk atRisk, const std::function<void()>& proceed);

    /// Searches or trains, by the mode.
    void run();
    void search(Session::Start start);
    void train(bool resumes);
    void startTraining(bool resumes);
    void stop();
    void reread(const MapOptions& options);
    /// Repeats a run of the session with other settings.
    void retry(int index, const Settings& settings);
    void follow(const QStringList& runFiles, Mode mode, const std::function<void()>& onReplaced);

signals:
    void modeChanged();
    void runningChanged();
    void runsReplaced();
    void trainingRequested();

private:
    void replaceRuns(Mode mode, bool showsDocument);
    void followEdits();

    Session& m_session;
    Player& m_player;
    MapDocument& m_document;
    SettingsStore& m_settings;
    ActiveModel& m_model;
    Notices& m_notices;
    Settings m_settingsOfRuns;
    Mode m_mode = Mode::Search;
    bool m_showsDocument = false;
    QTimer m_editTimer;
    QElapsedTimer m_sinceSearch;
    TrainingControl m_training{m_session};
    TaskGroup m_runTasks;
};

} // namespace astarscope::ui
