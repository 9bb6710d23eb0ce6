#include "ui/model/jobs/profile_control.h"

#include "core/runs/profiles/explanation.h"
#include "core/runs/snapshots/snapshot_runs.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/bundled.h"
#include "ui/model/jobs/run_tasks.h"

namespace astarscope::ui {

std::vector<ProfileControl::Source> ProfileControl::read(const QStringList& paths)
{
    std::vector<Source> sources;
    bool hasProfile = false;
    for (const QString& path : paths) {
        const std::filesystem::path file = toPath(path);
        const QString name = nameOfProfile(path, paths);
        if (!looksLikeSnapshot(file)) {
            const std::optional<TrainingStart> training = inspectRunFile(file);
            hasProfile |= training && training->isTraced;
            sources.push_back({name, file});
            continue;
        }
        hasProfile = true;
        std::vector<Run> devices = readRunsOrSnapshot(file);
        for (Run& device : devices) {
            const auto run = std::make_shared<Run>(std::move(device));
            sources.push_back({devices.size() > 1 ? name + textOf(", ", run->start()->deviceId) : name,
                               {},
                               run,
                               std::make_shared<Explanation>(explain(*run))});
        }
    }
    return hasProfile ? sources : std::vector<Source>();
}

ProfileControl::ProfileControl()
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &ProfileControl::catchUp);
    connect(&session(), &Session::changed, this, [this] {
        if (session().revision() != m_seenRevision && !m_pause.isActive())
            m_pause.start(100);
    });
}

void ProfileControl::show(const std::vector<Source>& sources, const std::function<void()>& onReplaced)
{
    makeWayForNewRuns();
    m_choice = {};
    const std::vector<RunId> ids =
        session().reset(static_cast<int>(sources.size()), Session::Start::AtEnd, false);
    const auto first = static_cast<int>(session().entries().size() - ids.size());
    for (int index = 0; index < std::ssize(ids); ++index) {
        const Source& source = sources[index];
        session().rename(first + index, source.name);
        if (source.run)
            session().setRun(ids[index], source.run);
        else
            followRunFile(sessionTasks(), session(), ids[index], source.file, onReplaced);
        session().setProfile(first + index, nullptr, source.explanation);
    }
    session().setFocus(first);
    catchUp();
}

void ProfileControl::run()
{
    show({{"before", {}, bundledProfile("before")}, {"after", {}, bundledProfile("after")}}, {});
}

void ProfileControl::choose(const StretchChoice& choice)
{
    m_choice = choice;
    catchUp();
    player().seek(Run::cleanupPosition);
}

void ProfileControl::catchUp()
{
    // A click in a plot of epochs turns the session to a search of that epoch.
    const Session::Entry* const focused = session().focusedEntry();
    if (focused && std::exchange(m_seenDetail, focused->detail) != focused->detail && focused->detail)
        m_choice = {.epoch = focused->run->details().at(*focused->detail)->origin()->epoch};

    const Runs runs = pointersTo(session().namedRuns());
    const std::vector<std::shared_ptr<const Run>> lines = linesOf(runs, m_choice);
    for (int index = 0; index < std::ssize(runs); ++index) {
        if (runs[index]->start() && !snapshotOf(*runs[index]))
            session().setProfile(index, lines[index], std::make_shared<Explanation>(explain(*runs[index])));
    }
    m_seenRevision = session().revision();
    m_pause.stop();
}

} // namespace astarscope::ui
