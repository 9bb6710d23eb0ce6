#include "ui/model/jobs/job_control.h"

#include "ui/common/wording.h"
#include "ui/model/jobs/run_tasks.h"

namespace astarscope::ui {

JobControl::JobControl()
{
    connect(&m_tasks, &TaskGroup::busyChanged, this, [this](bool isBusy) {
        m_player.setExpectsMore(isBusy);
        if (!isBusy)
            m_session.endLive();
        emit runningChanged();
    });
}

Problem JobControl::problemInFocus() const
{
    return m_session.focusedEntry() ? problemOf(m_session.focusedEntry()->steps()) : Problem{};
}

void JobControl::stop()
{
    m_tasks.stop();
    m_player.pause();
}

void JobControl::follow(const QStringList& runFiles, const std::function<void()>& onReplaced)
{
    makeWayForNewRuns();
    const std::vector<RunId> ids =
        m_session.reset(static_cast<int>(runFiles.size()), Session::Start::AtEnd, false);
    for (int index = 0; index < runFiles.size(); ++index)
        followRunFile(m_tasks, m_session, ids[index], toPath(runFiles[index]), onReplaced);
}

void JobControl::makeWayForNewRuns()
{
    m_tasks.abandon();
    m_player.pause();
    emit runsReplaced();
}

Problem JobControl::problemOf(const std::shared_ptr<const Run>& run)
{
    if (!run->search())
        return {};
    const SearchStart& search = run->search()->start();
    return {search.mapName,
            {run, &search.map},
            search.endpoints,
            {run, &search.demonstration},
            search.heuristic.empty() || search.guideWeight
                ? nullptr
                : std::shared_ptr<const std::vector<float>>(run, &search.heuristic)};
}

} // namespace astarscope::ui
