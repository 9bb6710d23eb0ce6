#include "ui/model/jobs/job_control.h"

#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/active_model.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/jobs/run_tasks.h"
#include "ui/model/runs/player.h"
#include "ui/model/settings/settings_store.h"

namespace astarscope::ui {
namespace {

constexpr double examplePlaySeconds = 10;
constexpr double usualPlaySeconds = 4;

Problem problemOf(const std::shared_ptr<const Run>& run)
{
    if (!run->search())
        return {};
    const SearchStart& search = run->search()->start();
    return {search.mapName, {run, &search.map}, search.endpoints};
}

} // namespace

JobControl::JobControl(Session& session, Player& player, MapDocument& document, SettingsStore& settings,
                       ActiveModel& model, Notices& notices)
    : m_session(session),
      m_player(player),
      m_document(document),
      m_settings(settings),
      m_model(model),
      m_notices(notices)
{
    connect(&m_runTasks, &TaskGroup::busyChanged, this, [this](bool isBusy) {
        m_player.setExpectsMore(isBusy);
        if (!isBusy)
            m_session.endLive();
        emit runningChanged();
    });
    connect(&player, &Player::prefersLiveChanged, this, [this](bool prefersLive) {
        if (prefersLive && m_showsDocument && m_mode == Mode::Search)
            run();
    });
    connect(&m_training, &TrainingControl::stateChanged, this, &JobControl::runningChanged);
    connect(&m_training, &TrainingControl::starting, this, [this] { replaceRuns(Mode::Train, false); });
    connect(&m_training, &TrainingControl::improved, &model, &ActiveModel::set);
    connect(&settings, &SettingsStore::changed, this, [this](const Settings& old) {
        if (m_mode == Mode::Train && old.training.data.empty() && !m_settings.get().training.data.empty())
            m_settings.leaveExample(); // Nobody wants the retention example's switch on maps of their own.
    });
    connect(&document, &MapDocument::opened, this, [this](bool isSameFile) {
        search(isSameFile ? Session::Start::AtEnd : Session::Start::AtBeginning);
    });
    m_editTimer.setSingleShot(true);
    connect(&m_editTimer, &QTimer::timeout, this, &JobControl::followEdits);
    connect(&document, &MapDocument::edited, this, [this] {
        if (!m_editTimer.isActive())
            m_editTimer.start(0);
    });
}

Problem JobControl::problemInFocus() const
{
    const Session::Entry* const entry = m_session.focusedEntry();
    if (entry && (entry->isPinned || !m_showsDocument))
        return problemOf(entry->steps());
    return m_showsDocument && m_document.hasEnds() ? m_document.problem() : Problem{};
}

void JobControl::reread(const MapOptions& options)
{
    unlessWorkIsLost(AtRisk::Everything, [this, options] { m_document.reread(options); });
}

void JobControl::follow(const QStringList& runFiles, Mode mode, const std::function<void()>& onReplaced)
{
    m_training.abandon();
    m_settings.leaveExample();
    replaceRuns(mode, false);
    const std::vector<RunId> ids =
        m_session.reset(static_cast<int>(runFiles.size()), Session::Start::AtEnd, false);
    for (int index = 0; index < runFiles.size(); ++index)
        followRunFile(m_runTasks, m_session, ids[index], toPath(runFiles[index]), onReplaced);
}

bool JobControl::hasPendingSettings() const
{
    Settings ofSearches = m_settings.get();
    ofSearches.training = m_settingsOfRuns.training;
    return m_showsDocument && m_mode == Mode::Search && ofSearches != m_settingsOfRuns;
}

void JobControl::setMode(Mode mode)
{
    if (mode == Mode::Search && !m_showsDocument && m_document.problem().map)
        return unlessWorkIsLost(AtRisk::Training, [this] { search(Session::Start::AtBeginning); });
    if (mode == Mode::Train && m_mode == Mode::Search)
        m_settings.leaveExample();
    m_mode = mode;
    emit modeChanged();
}

void JobControl::unlessWorkIsLost(AtRisk atRisk, const std::function<void()>& proceed)
{
    QStringList losses;
    if (atRisk != AtRisk::Edits && m_training.state() >= TrainingControl::State::Running)
        losses << tr("The training will stop, and the epoch under way will be lost.");
    if (atRisk != AtRisk::Training && m_document.hasUnsavedCells())
        losses << textOf("The changes to the walls of ", m_document.problem().name, " have not been saved.");
    if (losses.isEmpty())
        proceed();
    else
        emit m_notices.asked(losses.join(' '), proceed);
}

void JobControl::run()
{
    if (m_mode == Mode::Train)
        train(false);
    else if (m_document.problem().map && m_settings.collectEdits())
        unlessWorkIsLost(AtRisk::Training, [this] { search(Session::Start::AtBeginning); });
}

void JobControl::train(bool resumes)
{
    if (m_settings.collectEdits())
        unlessWorkIsLost(AtRisk::Training, [this, resumes] { startTraining(resumes); });
}

void JobControl::startTraining(bool resumes)
{
    emit trainingRequested();
    m_training.start(m_settings.get(), resumes);
}

void JobControl::stop()
{
    m_document.cancelReading();
    m_training.stop();
    m_runTasks.stop();
    m_player.pause();
}

void JobControl::retry(int index, const Settings& settings)
{
    const std::shared_ptr<const Run> run = m_session.entries().at(index).run;
    if (run->training()) {
        // With a folder the training goes on from its checkpoint, and without one it starts beside the old.
        const bool resumes = !settings.training.outFolder().empty();
        m_session.setPinned(index, !resumes);
        m_settings.set(settings);
        return train(resumes);
    }
    const Problem problem = problemOf(run);
    const Problem& open = m_document.problem();
    const bool isOpen = open.map && open.endpoints == problem.endpoints && *open.map == *problem.map;
    unlessWorkIsLost(isOpen ? AtRisk::Training : AtRisk::Everything, [=, this] {
        m_settings.set(settings);
        isOpen ? search(Session::Start::AtBeginning) : m_document.adopt(problem);
    });
}

void JobControl::replaceRuns(Mode mode, bool showsDocument)
{
    m_runTasks.abandon();
    m_editTimer.stop();
    m_player.pause();
    m_settingsOfRuns = m_settings.get();
    m_showsDocument = showsDocument;
    if (std::exchange(m_mode, mode) != mode)
        emit modeChanged();
    emit runsReplaced();
}

void JobControl::search(Session::Start start)
{
    m_training.abandon();
    replaceRuns(Mode::Search, true);
    if (!m_document.hasEnds()) {
        m_session.reset(0, start, true);
        return;
    }
    m_sinceSearch.start();
    const bool plays = start == Session::Start::AtBeginning;
    startSearches(m_runTasks, m_session, plays && m_player.prefersLive() ? Session::Start::Live : start,
                  m_document.problem(), m_settings.get(), m_model.get());
    m_player.setDuration(m_settings.isInExample() ? examplePlaySeconds : usualPlaySeconds);
    if (plays)
        m_player.playFromStart();
}

/// A drag makes edits faster than searches end. Each search gets a moment to show, and none piles up.
void JobControl::followEdits()
{
    if (m_runTasks.hasStragglers() || (m_runTasks.isBusy() && !m_sinceSearch.hasExpired(80)))
        m_editTimer.start(5);
    else if (m_showsDocument)
        search(Session::Start::InPlace);
}

} // namespace astarscope::ui
