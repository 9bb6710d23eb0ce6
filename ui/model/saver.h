#pragma once

#include "ui/common/task_group.h"

namespace astarscope::ui {

class Notices;

/// Writes files and draws figures in the background.
class Saver {
public:
    explicit Saver(Notices& notices);

    /// Runs `write`, which throws on failure, and then `done` on this thread.
    void save(const QString& what, TaskGroup::Task write, std::function<void()> done = {});
    void stop() { m_tasks.stop(); }
    const TaskGroup& tasks() const { return m_tasks; }

private:
    Notices& m_notices;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
