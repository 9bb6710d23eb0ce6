#pragma once

#include "ui/common/task_group.h"

namespace astarscope::ui {

class Notices;

/// Writes files in the background.
class Saver {
public:
    explicit Saver(Notices& notices);

    /// Runs `write`, which throws on failure, and then `done` on this thread.
    void save(const QString& path, std::function<void()> write, std::function<void()> done = {});

private:
    Notices& m_notices;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
