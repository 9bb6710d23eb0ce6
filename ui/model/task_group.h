#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>

namespace astarscope::ui {

class TaskGroup;

/// A background task's link to the thread that started it.
class TaskLink {
public:
    const std::stop_token& stop() const { return m_stop; }

    /// Runs `deliver` on that thread, unless the task has been abandoned by then.
    void post(std::function<void()> deliver) const;

private:
    friend class TaskGroup;
    TaskGroup* m_group = nullptr;
    std::stop_token m_stop;
    std::stop_token m_abandoned;
};

/// Runs tasks off the UI thread. Only its destructor ever waits for one.
class TaskGroup : public QObject {
    Q_OBJECT

public:
    TaskGroup();
    ~TaskGroup() override;

    void start(std::function<void(const TaskLink&)> task);

    /// Asks the running tasks to end soon. What they post still arrives.
    void stop();

    /// Stops them, and drops whatever they have posted or will post.
    void abandon();

    bool isBusy() const { return m_running > 0; }

signals:
    void busyChanged(bool isBusy);

    /// A task threw, or something that it posted did. The latter also abandons the group.
    void failed(const QString& message);

private:
    void setRunning(int running);

    QThreadPool m_threads;
    std::stop_source m_stop;
    std::stop_source m_abandon;
    int m_running = 0;
};

} // namespace astarscope::ui
