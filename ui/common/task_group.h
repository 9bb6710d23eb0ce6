#pragma once

#include <QObject>

#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace astarscope::ui {

class TaskGroup;

/// Ends a task that was asked to stop. It is no failure.
struct TaskStopped : std::exception {};

/// A background task's link to the thread that started it. A default one stands for that thread itself.
class TaskLink {
public:
    const std::stop_token& stop() const { return m_stop; }

    /// Runs `deliver` on that thread, unless the task has been abandoned by then.
    void post(std::function<void()> deliver) const;

    /// Runs `work` on that thread, and waits for it. Throws TaskStopped if the task is stopped first.
    void call(const std::function<void()>& work) const;
    void throwIfStopped() const;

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
    using Task = std::function<void(const TaskLink&)>;

    TaskGroup() = default;
    ~TaskGroup() override;

    void start(Task task);

    /// Abandons the others, and starts once they have ended, unless a later task has replaced it by then.
    void replace(Task task);

    /// Asks the running tasks to end soon. What they post still arrives.
    void stop();

    /// Stops them, and drops whatever they have posted or will post.
    void abandon();

    bool isBusy() const { return m_running > 0 || m_waiting; }

    /// Whether an abandoned task has yet to end.
    bool hasAbandonedTasks() const { return std::ssize(m_threads) > m_running; }

signals:
    void busyChanged(bool isBusy);

    /// A task threw, or something that it posted did. The latter also abandons the group.
    void failed(const QString& message);

    /// A task threw because of its device. The CPU would still run it.
    void deviceFailed(const QString& message);

protected:
    void customEvent(QEvent* event) override;

private:
    friend class TaskLink;

    void enqueue(std::function<void()> delivery);
    std::function<void()> nextDelivery();
    void finish(std::list<std::jthread>::iterator thread, bool wasAbandoned);
    void announceBusy();

    std::stop_source m_stop;
    std::stop_source m_abandon;
    int m_running = 0;
    bool m_wasBusy = false;
    Task m_waiting;

    // A queue of our own, unlike Qt's, can be worked off in slices, and the thread sanitizer sees its lock.
    std::mutex m_mutex;
    std::deque<std::function<void()>> m_deliveries;
    bool m_isWakeUpDue = false;

    std::list<std::jthread> m_threads; ///< Last, so that they are joined first.
};

} // namespace astarscope::ui
