#pragma once

#include "ui/common/task_group.h"
#include "ui/model/inputs/problem.h"
#include "ui/model/runs/player.h"
#include "ui/model/runs/session.h"
#include "ui/model/settings/settings.h"

namespace astarscope::ui {

/// Fills one screen's session, with jobs of its own or with run files.
class JobControl : public QObject {
    Q_OBJECT

public:
    Session& session() { return m_session; }
    const Session& session() const { return m_session; }
    Player& player() { return m_player; }
    const TaskGroup& tasks() const { return m_tasks; }

    /// Whether the runs on show, but for the pinned ones, are searches of the open map.
    virtual bool showsDocument() const { return false; }
    /// Whether a job is running or about to, or a run file is being followed.
    virtual bool isRunning() const { return m_tasks.isBusy(); }
    /// The map and the ends of the run in focus.
    virtual Problem problemInFocus() const;

    /// Starts a job with the settings in force.
    virtual void run() = 0;
    /// Repeats a run of the session with other settings.
    virtual void retry(int index, const Settings& settings) = 0;
    virtual void stop();

    /// Shows run files, finished or not. Calls `onReplaced` if another file takes the path of one.
    virtual void follow(const QStringList& runFiles, const std::function<void()>& onReplaced);

signals:
    void runningChanged();
    void runsReplaced();

protected:
    JobControl();

    /// Ends what was filling the session, before it is reset.
    void makeWayForNewRuns();
    TaskGroup& sessionTasks() { return m_tasks; }

    static Problem problemOf(const std::shared_ptr<const Run>& run);

private:
    Session m_session;
    Player m_player{m_session};
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
