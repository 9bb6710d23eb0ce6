#pragma once

#include "ui/common/task_group.h"
#include "ui/model/runs/session.h"

#include <filesystem>

namespace astarscope::ui {

/// Carries a run from a task to its place in the session. The first records, which are the costly ones to
/// take in, build a Run on the task's thread. After handOver(), records go to the UI thread as they come.
class RunFeed {
public:
    /// With `keepsRecords`, the session gets a copy of them all at the end, for saving.
    RunFeed(const TaskLink& link, Session& session, RunId id, bool keepsRecords);
    RunFeed(const RunFeed&) = delete;
    RunFeed& operator=(const RunFeed&) = delete;
    ~RunFeed(); ///< Hands over what there is, also after an error.

    void push(std::vector<Record> records);
    void handOver();

    /// Names a file in errors about its records.
    void setSource(std::filesystem::path file) { m_source = std::move(file); }

private:
    const TaskLink& m_link;
    Session& m_session;
    RunId m_id;
    std::filesystem::path m_source;
    std::shared_ptr<Run> m_run = std::make_shared<Run>(); ///< Null once handed over.
    std::shared_ptr<std::vector<Record>> m_kept;
};

} // namespace astarscope::ui
