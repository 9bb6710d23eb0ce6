#include "ui/common/task_group.h"

#include "core/device/device_error.h"
#include "ui/common/wording.h"

#include <QCoreApplication>
#include <QDeadlineTimer>

#include <condition_variable>
#include <utility>

namespace astarscope::ui {

void TaskLink::post(std::function<void()> deliver) const
{
    m_group->enqueue([group = m_group, abandoned = m_abandoned, deliver = std::move(deliver)] {
        if (abandoned.stop_requested())
            return;
        try {
            deliver();
        } catch (const std::exception& error) { // No exception may pass through Qt's event loop.
            group->abandon();
            emit group->failed(plainText(error.what()));
        }
    });
}

void TaskLink::call(const std::function<void()>& work) const
{
    if (!m_group)
        return work();
    struct Call {
        std::mutex mutex; ///< Held during the work, so that the caller cannot leave and free what it uses.
        std::condition_variable_any changed;
        bool isOver = false;
    };
    const auto call = std::make_shared<Call>();
    post([call, &work] {
        const std::scoped_lock lock(call->mutex);
        if (!call->isOver)
            work();
        call->isOver = true;
        call->changed.notify_all();
    });
    std::unique_lock lock(call->mutex);
    call->changed.wait(lock, m_stop, [&] { return call->isOver; });
    call->isOver = true;
    throwIfStopped();
}

void TaskLink::throwIfStopped() const
{
    if (m_stop.stop_requested())
        throw TaskStopped();
}

TaskGroup::~TaskGroup()
{
    m_abandon.request_stop();
    m_stop.request_stop();
}

void TaskGroup::start(Task task)
{
    TaskLink link;
    link.m_group = this;
    link.m_stop = m_stop.get_token();
    link.m_abandoned = m_abandon.get_token();
    const auto thread = m_threads.emplace(m_threads.end());
    *thread = std::jthread([this, thread, link, task = std::move(task)]() mutable {
        try {
            std::exchange(task, {})(link); // What it holds is freed here, and not during the join.
        } catch (const TaskStopped&) {     // NOLINT(bugprone-empty-catch): whoever stopped it knows.
        } catch (const DeviceError& error) {
            link.post([this, message = std::string(error.what())] { emit deviceFailed(plainText(message)); });
        } catch (const std::exception& error) {
            link.post([this, message = std::string(error.what())] { emit failed(plainText(message)); });
        }
        enqueue([this, thread, link] { finish(thread, link.m_abandoned.stop_requested()); });
    });
    ++m_running;
    announceBusy();
}

void TaskGroup::replace(Task task)
{
    abandon();
    if (m_threads.empty())
        return start(std::move(task));
    m_waiting = std::move(task);
    announceBusy();
}

void TaskGroup::stop()
{
    std::exchange(m_stop, {}).request_stop();
    m_waiting = {};
    announceBusy();
}

void TaskGroup::abandon()
{
    std::exchange(m_abandon, {}).request_stop();
    m_running = 0;
    stop();
}

void TaskGroup::enqueue(std::function<void()> delivery)
{
    const std::scoped_lock lock(m_mutex);
    m_deliveries.push_back(std::move(delivery));
    if (!std::exchange(m_isWakeUpDue, true))
        QCoreApplication::postEvent(this, new QEvent(QEvent::User));
}

std::function<void()> TaskGroup::nextDelivery()
{
    const std::scoped_lock lock(m_mutex);
    m_isWakeUpDue = !m_deliveries.empty();
    if (m_deliveries.empty())
        return {};
    std::function<void()> delivery = std::move(m_deliveries.front());
    m_deliveries.pop_front();
    return delivery;
}

void TaskGroup::customEvent(QEvent* /*event*/)
{
    for (const QDeadlineTimer slice(std::chrono::milliseconds(10)); !slice.hasExpired();) {
        const std::function<void()> deliver = nextDelivery();
        if (!deliver)
            return;
        deliver();
    }
    QCoreApplication::postEvent(this, new QEvent(QEvent::User));
}

void TaskGroup::finish(std::list<std::jthread>::iterator thread, bool wasAbandoned)
{
    m_threads.erase(thread);
    m_running -= wasAbandoned ? 0 : 1;
    if (m_waiting && m_threads.empty())
        start(std::exchange(m_waiting, {}));
    announceBusy();
}

void TaskGroup::announceBusy()
{
    if (std::exchange(m_wasBusy, isBusy()) != isBusy())
        emit busyChanged(isBusy());
}

} // namespace astarscope::ui
