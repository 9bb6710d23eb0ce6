#include "ui/model/workbench.h"

#include "core/formats/model_file.h"
#include "core/runs/run_reader.h"
#include "core/runs/training_folder.h"
#include "ui/model/bundled.h"
#include "ui/model/run_tasks.h"
#include "ui/wording.h"

#include <QFileInfo>

namespace astarscope::ui {
namespace {

constexpr double examplePlaySeconds = 10;
constexpr double usualPlaySeconds = 4;

bool looksLikeModelFile(const QString& path)
{
    return std::any_of(modelExtensions.begin(), modelExtensions.end(),
                       [&](const char* extension) { return path.endsWith(extension, Qt::CaseInsensitive); });
}

/// Gives each of the members that is still as an example set it the value that it had before.
template <class Values>
void restore(Values& own, const Values& before, const Values& example, auto... members)
{
    ((own.*members = own.*members == example.*members ? before.*members : own.*members), ...);
}

Problem problemOf(const std::shared_ptr<const Run>& run)
{
    if (!run->search())
        return {};
    const SearchStart& search = run->search()->start();
    return {search.mapName, {run, &search.map}, search.endpoints};
}

} // namespace

Workbench::Workbench() : m_model(bundledModel())
{
    connectParts();
    m_devices.identify(m_settings.device);
}

void Workbench::connectParts()
{
    for (const TaskGroup* tasks : std::initializer_list<const TaskGroup*>{
             &m_devices.tasks(), &m_training.tasks(), &m_inspector.tasks(), &m_openTasks, &m_runTasks,
             &m_saveTasks}) {
        connect(tasks, &TaskGroup::failed, this, &Workbench::failed);
        connect(tasks, &TaskGroup::deviceFailed, this, [this, tasks](const QString& message) {
            if (m_settings.device == "auto" && tasks != &m_devices.tasks())
                m_devices.identify(m_settings.device); // It may now mean the CPU.
            emit deviceFailed(message, [this, tasks] {
                if (tasks == &m_training.tasks())
                    train(true);
                else if (tasks == &m_runTasks)
                    run();
            });
        });
    }
    connect(&m_document, &MapDocument::failed, this, &Workbench::failed);
    connect(&m_maps, &MapList::failed, this, &Workbench::failed);

    connect(&m_runTasks, &TaskGroup::busyChanged, &m_player, &Player::setExpectsMore);
    connect(&m_runTasks, &TaskGroup::busyChanged, this, &Workbench::runningChanged);
    connect(&m_runTasks, &TaskGroup::busyChanged, this, [this](bool isBusy) {
        if (!isBusy)
            m_session.endLive();
    });
    connect(&m_player, &Player::prefersLiveChanged, this, [this](bool prefersLive) {
        if (prefersLive && m_showsDocument && m_mode == Mode::Search)
            run();
    });
    connect(&m_training, &TrainingControl::stateChanged, this, &Workbench::runningChanged);
    connect(&m_training, &TrainingControl::starting, this, [this] { clearStage(Mode::Train, false); });
    connect(&m_training, &TrainingControl::improved, this, &Workbench::setModel);

    connect(&m_document, &MapDocument::opened, this, [this](bool isSameFile) {
        search(isSameFile ? Session::Start::AtEnd : Session::Start::AtBeginning);
        if (m_document.path() == exampleMap && m_beforeAndInExample)
            m_player.setDuration(examplePlaySeconds);
    });
    m_editTimer.setSingleShot(true);
    connect(&m_editTimer, &QTimer::timeout, this, &Workbench::followEdits);
    connect(&m_document, &MapDocument::edited, this, [this] {
        if (!m_editTimer.isActive())
            m_editTimer.start(0);
    });
    refreshWith(m_session, this, [this] { aimInspector(); });
}

void Workbench::setSettings(const Settings& settings)
{
    if (settings == m_settings)
        return;
    const Settings old = std::exchange(m_settings, settings);
    if (old.device != settings.device)
        m_devices.identify(settings.device);
    aimInspector();
    emit settingsChanged();
    if (m_mode == Mode::Train && old.training.data.empty() && !settings.training.data.empty())
        leaveExample(); // Nobody wants the retention example's switch on maps of their own.
}

void Workbench::changeSettings(const std::function<void(Settings&)>& change)
{
    Settings settings = m_settings;
    change(settings);
    setSettings(settings);
}

Settings Workbench::ownSettings() const
{
    Settings own = m_settings;
    if (!m_beforeAndInExample)
        return own;
    const auto& [before, example] = *m_beforeAndInExample;
    restore(own, before, example, &Settings::engines, &Settings::costs, &Settings::moves, &Settings::gRatio,
            &Settings::maxSteps, &Settings::backward, &Settings::budget);
    using Choices = TrainingChoices;
    restore(own.training, before.training, example.training, &Choices::data, &Choices::folder,
            &Choices::recipe, &Choices::epochs, &Choices::seed, &Choices::tmax, &Choices::retainGraph,
            &Choices::emptyCache, &Choices::reading);
    return own;
}

bool Workbench::hasPendingSettings() const
{
    Settings ofSearches = m_settings;
    ofSearches.training = m_settingsOfRuns.training;
    return m_showsDocument && m_mode == Mode::Search && ofSearches != m_settingsOfRuns;
}

void Workbench::setMode(Mode mode)
{
    if (mode == Mode::Search && !m_showsDocument && m_document.problem().map)
        return unlessWorkIsLost(Stake::Training, [this] { search(Session::Start::AtBeginning); });
    if (mode == Mode::Train && m_mode == Mode::Search)
        leaveExample();
    m_mode = mode;
    emit modeChanged();
}

void Workbench::unlessWorkIsLost(Stake stake, const std::function<void()>& proceed)
{
    QStringList losses;
    if (stake != Stake::Edits && m_training.state() >= TrainingControl::State::Running)
        losses << tr("The training will stop, and the epoch under way will be lost.");
    if (stake != Stake::Training && m_document.hasUnsavedCells())
        losses << words("The changes to the walls of ", m_document.problem().name, " have not been saved.");
    if (losses.isEmpty())
        proceed();
    else
        emit asked(losses.join(' '), proceed);
}

void Workbench::enterExample(Settings example)
{
    example.device = m_settings.device;
    const Settings own = ownSettings();
    m_beforeAndInExample.reset();
    setSettings(example);
    m_beforeAndInExample = {own, example};
}

void Workbench::leaveExample()
{
    const Settings own = ownSettings();
    m_beforeAndInExample.reset();
    setSettings(own);
}

void Workbench::openExample()
{
    unlessWorkIsLost(Stake::Both, [this] {
        m_openTasks.abandon();
        Settings example = searchExample();
        example.training = ownSettings().training;
        enterExample(example);
        m_maps.setFolder(sampleFolder);
        m_document.open(exampleMap);
    });
}

void Workbench::openRetentionExample()
{
    unlessWorkIsLost(Stake::Training, [this] {
        enterExample(retentionExample());
        startTraining(false);
    });
}

void Workbench::open(const QStringList& paths)
{
    if (paths.isEmpty())
        return;
    const QString& first = paths.front();
    if (QFileInfo(first).isDir())
        openFolder(first);
    else if (looksLikeModelFile(first))
        openModel(first);
    else if (!first.startsWith(sampleFolder) && looksLikeRunFile(toPath(first)))
        unlessWorkIsLost(Stake::Training, [this, paths] { openRuns(paths); });
    else
        unlessWorkIsLost(Stake::Both, [this, first] { openMap(first); });
}

void Workbench::openFolder(const QString& folder)
{
    const QString path = QFileInfo(folder).absoluteFilePath();
    m_openTasks.replace([this, path](const TaskLink& link) {
        const TrainingFolder training(toPath(path));
        // A training's folder may also hold figures, which are no maps.
        const QStringList maps =
            QFileInfo::exists(fromPath(training.lastCheckpoint())) ? QStringList() : listAnyMaps(path);
        const QString runFile = fromPath(training.runFile());
        if (maps.isEmpty() && !QFileInfo::exists(runFile))
            throw InputError(concat(toPath(path).string(), " holds no maps and no run.jsonl"));
        link.post([this, path, maps, runFile] {
            if (!maps.isEmpty())
                m_maps.setFolder(path);
            open({maps.isEmpty() ? runFile : maps.front()});
            emit opened(path);
        });
    });
}

void Workbench::openMap(const QString& path)
{
    m_openTasks.abandon();
    const QFileInfo file(path);
    m_document.open(file.absoluteFilePath(), [this, file] {
        leaveExample();
        if (m_maps.indexOf(file.absoluteFilePath()).isValid())
            return;
        m_maps.setFolder(file.absolutePath());
        emit opened(file.absoluteFilePath());
    });
}

void Workbench::rereadMap(const MapOptions& options)
{
    unlessWorkIsLost(Stake::Both, [this, options] { m_document.reread(options); });
}

void Workbench::openModel(const QString& path)
{
    m_openTasks.start([this, path](const TaskLink& link) {
        const std::filesystem::path file = toPath(path);
        const auto model =
            std::make_shared<const NamedModel>(NamedModel{file.filename().string(), readModel(file)});
        link.post([this, path, model] {
            setModel(model);
            if (m_settings.costs == Costs::Plain)
                changeSettings([](Settings& settings) { settings.costs = Costs::Learned; });
            if (m_showsDocument)
                search(Session::Start::AtBeginning);
            emit opened(QFileInfo(path).absoluteFilePath());
        });
    });
}

void Workbench::openRuns(const QStringList& paths)
{
    m_document.cancelReading();
    m_openTasks.replace([this, paths](const TaskLink& link) {
        bool hasTraining = false;
        for (const QString& path : paths)
            hasTraining |= inspectRunFile(toPath(path));
        link.post([this, paths, hasTraining] {
            m_training.abandon();
            leaveExample();
            clearStage(hasTraining ? Mode::Train : Mode::Search, false);
            const std::vector<RunId> ids =
                m_session.reset(static_cast<int>(paths.size()), Session::Start::AtEnd, false);
            for (int index = 0; index < paths.size(); ++index) {
                followRunFile(m_runTasks, m_session, ids[index], toPath(paths[index]),
                              [this, paths] { openRuns(paths); });
                emit opened(QFileInfo(paths[index]).absoluteFilePath());
            }
        });
    });
}

void Workbench::setModel(std::shared_ptr<const NamedModel> model)
{
    m_model = std::move(model);
    aimInspector();
    emit modelChanged();
}

void Workbench::run()
{
    if (m_mode == Mode::Train)
        train(false);
    else if (m_document.problem().map && collectEdits())
        unlessWorkIsLost(Stake::Training, [this] { search(Session::Start::AtBeginning); });
}

void Workbench::train(bool resumes)
{
    if (collectEdits())
        unlessWorkIsLost(Stake::Training, [this, resumes] { startTraining(resumes); });
}

bool Workbench::collectEdits()
{
    bool areValid = true;
    emit collectingEdits(areValid);
    return areValid;
}

void Workbench::startTraining(bool resumes)
{
    // A file that is still being opened would take the training's place when it came.
    m_document.cancelReading();
    m_openTasks.abandon();
    m_training.start(m_settings, resumes);
}

void Workbench::stop()
{
    m_document.cancelReading();
    m_training.stop();
    m_runTasks.stop();
    m_player.pause();
}

void Workbench::retry(int index, const Settings& settings)
{
    const std::shared_ptr<const Run> run = m_session.entries().at(index).run;
    if (run->training()) {
        // With a folder the training goes on from its checkpoint, and without one it starts beside the old.
        const bool resumes = !settings.training.outFolder().empty();
        m_session.setPinned(index, !resumes);
        setSettings(settings);
        return train(resumes);
    }
    const Problem problem = problemOf(run);
    const Problem& open = m_document.problem();
    const bool isOpen = open.map && open.endpoints == problem.endpoints && *open.map == *problem.map;
    unlessWorkIsLost(isOpen ? Stake::Training : Stake::Both, [=, this] {
        setSettings(settings);
        isOpen ? search(Session::Start::AtBeginning) : m_document.adopt(problem);
    });
}

void Workbench::save(const QString& path, std::function<void()> write, std::function<void()> done)
{
    m_saveTasks.start([this, path, write = std::move(write), done = std::move(done)](const TaskLink& link) {
        write();
        link.post([this, path, done] {
            if (done)
                done();
            emit saved(path);
        });
    });
}

void Workbench::clearStage(Mode mode, bool showsDocument)
{
    m_runTasks.abandon();
    m_editTimer.stop();
    m_player.pause();
    m_settingsOfRuns = m_settings;
    m_showsDocument = showsDocument;
    if (std::exchange(m_mode, mode) != mode)
        emit modeChanged();
    emit runsReplaced();
}

void Workbench::search(Session::Start start)
{
    m_training.abandon();
    clearStage(Mode::Search, true);
    if (!m_document.hasEnds()) {
        m_session.reset(0, start, true);
        return;
    }
    m_sinceSearch.start();
    const bool plays = start == Session::Start::AtBeginning;
    startSearches(m_runTasks, m_session, plays && m_player.prefersLive() ? Session::Start::Live : start,
                  m_document.problem(), m_settings, m_model);
    m_player.setDuration(usualPlaySeconds);
    if (plays)
        m_player.playFromStart();
}

/// A drag makes edits faster than searches end. Each search gets a moment to show, and none piles up.
void Workbench::followEdits()
{
    if (m_runTasks.hasStragglers() || (m_runTasks.isBusy() && !m_sinceSearch.hasExpired(80)))
        m_editTimer.start(5);
    else if (m_showsDocument)
        search(Session::Start::InPlace);
}

void Workbench::aimInspector()
{
    const Session::Entry* const entry = m_session.focusedEntry();
    const Problem problem = entry && (entry->isPinned || !m_showsDocument) ? problemOf(entry->steps())
                            : m_showsDocument && m_document.hasEnds()      ? m_document.problem()
                                                                           : Problem{};
    m_inspector.setSubject(m_model, problem, m_settings);
}

} // namespace astarscope::ui
