#include "ui/model/jobs/profile_control.h"

#include "core/profiler/diagnosis.h"
#include "core/profiler/sources/snapshot/snapshot_loop.h"
#include "core/profiler/sources/snapshot/snapshot_runs.h"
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
        Source& source = sources.emplace_back(Source{nameOfProfile(path, paths), file});
        const bool isSnapshot = looksLikeSnapshot(file);
        if (!isSnapshot && !inspectRunFile(file).value_or(TrainingStart{}).isTraced)
            continue;
        hasProfile = true;
        Diagnosis diagnosis = diagnose(file);
        if (!isSnapshot && (diagnosis.runs.size() == 1 || !diagnosis.runs.front().end()))
            continue;
        for (std::size_t index = 0; index < diagnosis.runs.size(); ++index) {
            source.devices.insert(index == diagnosis.urgent ? source.devices.begin() : source.devices.end(),
                                  {std::make_shared<Run>(std::move(diagnosis.runs[index])),
                                   std::make_shared<Explanation>(std::move(diagnosis.explanations[index]))});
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
    std::erase_if(m_sources, [this](const auto& source) {
        return std::ranges::count(session().entries(), source.first, &Session::Entry::id) == 0;
    });
    for (int index = 0; index < std::ssize(ids); ++index) {
        const Source& source = m_sources[ids[index]] = sources[index];
        session().rename(first + index, source.name);
        if (source.devices.empty())
            followRunFile(sessionTasks(), session(), ids[index], source.file, onReplaced);
        else
            showDevice(first + index, source, 0);
    }
    session().setFocus(first);
    catchUp();
    seekPeak();
}

void ProfileControl::run()
{
    show({{"before", {}, {{bundledProfile("before")}}}, {"after", {}, {{bundledProfile("after")}}}}, {});
}

std::span<const ProfileControl::Device> ProfileControl::devices() const
{
    const Session::Entry* const entry = session().focusedEntry();
    return entry && m_sources.contains(entry->id) ? m_sources.at(entry->id).devices
                                                  : std::span<const Device>();
}

void ProfileControl::chooseDevice(std::size_t device)
{
    showDevice(session().focus(), m_sources.at(session().focusedEntry()->id), device);
    catchUp();
    seekPeak();
    emit runsReplaced();
}

void ProfileControl::showDevice(int index, const Source& source, std::size_t device)
{
    const auto& [run, explanation] = source.devices.at(device);
    if (source.devices.size() > 1)
        session().rename(index, source.name + textOf(", ", run->start()->deviceId));
    session().setRun(session().entries().at(index).id, run);
    session().setProfile(index, nullptr, explanation);
}

/// A snapshot goes on after the moment that matters, while the stack unwinds or the step ends.
void ProfileControl::seekPeak()
{
    if (const Run* const run = session().focusedRun(); run && snapshotOf(*run)) {
        player().seek(run->lastPosition()); // The plot shows what the cursor has uncovered.
        player().seek(positionOfPeak(*snapshotOf(*run), run->lines()->total));
    }
}

void ProfileControl::choose(const PeriodChoice& choice)
{
    m_choice = choice;
    catchUp();
    player().seek(Run::cleanupPosition);
}

void ProfileControl::catchUp()
{
    // A click in a plot of epochs turns the session to a search of that epoch.
    const Session::Entry* const focused = session().focusedEntry();
    if (focused && std::exchange(m_seenSearch, focused->detail) != focused->detail && focused->detail)
        m_choice = {.epoch = focused->run->keptSearches().at(*focused->detail)->origin()->epoch};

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
