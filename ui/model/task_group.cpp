#include "ui/model/task_group.h"

#include "ui/wording.h"

#include <utility>

namespace astarscope::ui {

void TaskLink::post(std::function<void()> deliver) const
{
    const auto guarded = [group = m_group, abandoned = m_abandoned, deliver = std::move(deliver)] {
        if (abandoned.stop_requested())
            return;
        try {
            deliver();
        } catch (const std::exception& error) { // No exception may pass through Qt's event loop.
            group->abandon();
            emit group->failed(plainText(error.what()));
        }
    };
    QMetaObject::invokeMethod(m_group, guarded, Qt::QueuedConnection);
}

TaskGroup::TaskGroup()
{
    // Tasks that follow a file mostly sleep, and must not keep others waiting.
    m_threads.setMaxThreadCount(64);
}

TaskGroup::~TaskGroup()
{
    m_abandon.request_stop();
    m_stop.request_stop();
    m_threads.waitForDone();
}

void TaskGroup::start(std::function<void(const TaskLink&)> task)
{
    TaskLink link;
    link.m_group = this;
    link.m_stop = m_stop.get_token();
    link.m_abandoned = m_abandon.get_token();
    setRunning(m_running + 1);
    m_threads.start([this, link, task = std::move(task)] {
        try {
            task(link);
        } catch (const std::exception& error) {
            link.post([this, message = plainText(error.what())] { emit failed(message); });
        }
        link.post([this] { setRunning(m_running - 1); });
    });
}

void TaskGroup::stop()
{
    std::exchange(m_stop, {}).request_stop();
}

void TaskGroup::abandon()
{
    std::exchange(m_abandon, {}).request_stop();
    stop();
    setRunning(0);
}

void TaskGroup::setRunning(int running)
{
    if ((std::exchange(m_running, running) > 0) != isBusy())
        emit busyChanged(isBusy());
}

} // namespace astarscope::ui
