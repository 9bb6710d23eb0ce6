#pragma once

#include "ui/common/notices.h"
#include "ui/common/task_group.h"

namespace astarscope::ui {

/// Writes files and draws figures in the background.
class Saver {
public:
    explicit Saver(Notices& notices) : m_notices(notices)
    {
        QObject::connect(&m_tasks, &TaskGroup::failed, &notices, &Notices::failed);
    }

    /// Runs `write`, which throws on failure, and then `done` on this thread.
    void save(const QString& what, TaskGroup::Task write, std::function<void()> done = {})
    {
        m_tasks.start([this, what, write = std::move(write), done = std::move(done)](const TaskLink& link) {
            write(link);
            link.post([this, what, done] {
                if (done)
                    done();
                emit m_notices.saved(what);
            });
        });
    }

    void stop() { m_tasks.stop(); }
    const TaskGroup& tasks() const { return m_tasks; }

private:
    Notices& m_notices;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
