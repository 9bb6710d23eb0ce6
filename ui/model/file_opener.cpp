#include "ui/model/file_opener.h"

#include "core/formats/datasets/published_pictures.h"
#include "core/formats/datasets/scenario_data.h"
#include "core/formats/images/picture_file.h"
#include "core/formats/model_file.h"
#include "core/formats/rows_file.h"
#include "core/formats/training_folder.h"
#include "core/jobs/comparison_job.h"
#include "core/profiler/sources/snapshot/snapshot_runs.h"
#include "core/records/run_reader.h"
#include "ui/common/wording.h"
#include "ui/model/jobs/run_tasks.h"
#include "ui/model/workbench.h"

#include <QDir>

namespace astarscope::ui {
namespace {

bool looksLikeModelFile(const QString& path)
{
    return std::ranges::any_of(modelExtensions, [&](const char* extension) {
        return path.endsWith(extension, Qt::CaseInsensitive);
    });
}

/// The settings with which a recorded training could go on. Its data may be named from where it was started.
Settings resuming(const TrainingStart& training, const QString& runFile, Settings settings)
{
    const QDir folder = QFileInfo(runFile).absoluteDir();
    const QFileInfo beside(QDir(folder.filePath("..")), fromPath(training.data));
    const bool hasCheckpoint =
        QFileInfo::exists(fromPath(TrainingFolder(toPath(folder.path())).lastCheckpoint()));
    settings.training.values.clear();
    settings.adoptForTraining(training.settings);
    settings.adoptForTraining(
        {{"epochs", toText(training.epochs)}, {"engine", concat(nameOf(training.engine))}});
    settings.training.data =
        beside.exists() ? toPath(QDir::cleanPath(beside.absoluteFilePath())).string() : training.data;
    settings.training.folder = hasCheckpoint ? toPath(folder.path()).string() : "";
    return settings;
}

} // namespace

void FileOpener::open(const QStringList& paths)
{
    if (paths.isEmpty())
        return;
    const QString& first = paths.front();
    const bool isComparing = m_workbench.mode.get() == Mode::Compare;
    if (QFileInfo(first).isDir())
        openFolder(first);
    else if (isScenario(toPath(first)) || (isComparing && first.endsWith(".npz", Qt::CaseInsensitive)))
        compareOn(first);
    else if (looksLikeRowsFile(toPath(first)))
        openRows(first);
    else if (looksLikeModelFile(first) && isComparing)
        addToComparison(paths);
    else if (looksLikeModelFile(first))
        openModel(first);
    else if (!first.startsWith(sampleFolder) &&
             (looksLikeRunFile(toPath(first)) || looksLikeSnapshot(toPath(first))))
        openRuns(paths);
    else
        m_workbench.notices.confirm(m_workbench.document.workAtRisk(), [this, first] { openMap(first); });
}

void FileOpener::cancel()
{
    m_workbench.document.cancelReading();
    m_tasks.abandon();
}

void FileOpener::openFolder(const QString& folder)
{
    const QString path = QDir::cleanPath(QFileInfo(folder).absoluteFilePath());
    m_tasks.replace([this, path](const TaskLink& link) {
        const TrainingFolder training(toPath(path));
        // A training's folder may also hold figures, which are no maps.
        const bool isPublished = isWarcraftFolder(toPath(path)) || isDroneFolder(toPath(path));
        const QStringList maps = isPublished || QFileInfo::exists(fromPath(training.lastCheckpoint()))
                                     ? QStringList()
                                     : listAnyMaps(path);
        const QString runFile = fromPath(training.runFile());
        const bool isTraining = maps.isEmpty() && QFileInfo::exists(runFile);
        if (maps.isEmpty() && !isTraining && !isPublished && !QFileInfo(path + "/train").isDir())
            throw InputError(concat(toPath(path).string(), " holds no maps and no run.jsonl"));
        const QString model = fromPath(training.bestModel());
        const bool hasModel = QFileInfo::exists(model);
        link.post([=, this] {
            if (m_workbench.mode.get() == Mode::Compare && (hasModel || !isTraining))
                return hasModel ? addToComparison({model}) : compareOn(path);
            emit opened(path);
            isTraining ? openRuns({runFile}) : showMaps(path, maps);
        });
    });
}

void FileOpener::showMaps(const QString& folder, const QStringList& maps)
{
    if (maps.isEmpty())
        m_workbench.mode.set(Mode::Train);
    else
        m_workbench.maps.setFolder(folder);
    constexpr int fewestToTrainOn = 3;
    if (m_workbench.mode.get() == Mode::Train || maps.size() >= fewestToTrainOn)
        takeAsData(folder);
    if (m_workbench.mode.get() == Mode::Search)
        open({maps.front()});
}

void FileOpener::takeAsData(const QString& folder)
{
    const std::string data = toPath(folder).string();
    m_workbench.comparison.change([&](CompareChoices& choices) {
        if (!m_workbench.comparison.result())
            choices.data = data;
    });
    if (m_workbench.training.state() != TrainingControl::State::Idle ||
        m_workbench.settings.get().training.data == data)
        return;
    m_workbench.settings.change([&](Settings& settings) {
        settings.training.data = data;
        settings.training.folder.clear();
    });
}

void FileOpener::compareOn(const QString& data)
{
    const QString path = QFileInfo(data).absoluteFilePath();
    m_workbench.mode.set(Mode::Compare);
    m_workbench.comparison.change([&](CompareChoices& choices) { choices.data = toPath(path).string(); });
    emit opened(path);
}

void FileOpener::openRows(const QString& path)
{
    m_workbench.mode.set(Mode::Compare);
    m_workbench.comparison.openRows(path);
    emit opened(QFileInfo(path).absoluteFilePath());
}

void FileOpener::addToComparison(const QStringList& models)
{
    m_tasks.start([this, models](const TaskLink& link) {
        for (const QString& model : models) {
            const std::string path = toPath(QFileInfo(model).absoluteFilePath());
            std::ignore = readModel(path); // A file that is no model is refused now, and not at the next run.
            link.post([this, path] {
                m_workbench.comparison.change([&](CompareChoices& choices) {
                    choices.add({nameForModel(path), path});
                });
            });
        }
    });
}

void FileOpener::openMap(const QString& path)
{
    m_tasks.abandon();
    const QFileInfo file(path);
    m_workbench.document.open(
        file.absoluteFilePath(),
        [this, file] {
            m_workbench.mode.set(Mode::Search);
            m_workbench.settings.leaveExample();
            if (m_workbench.maps.indexOf(file.absoluteFilePath()).isValid())
                return;
            m_workbench.maps.setFolder(file.absolutePath());
            emit opened(file.absoluteFilePath());
        },
        m_workbench.model.tile());
}

void FileOpener::openModel(const QString& path)
{
    m_tasks.start([this, path, mapPath = m_workbench.document.path()](const TaskLink& link) {
        const std::filesystem::path file = toPath(path);
        const auto model =
            std::make_shared<const NamedModel>(NamedModel{file.filename().string(), readModel(file)});
        const bool isPicture = model->model.architecture().takesPictures() && showsPicture(toPath(mapPath));
        link.post([=, this] {
            m_workbench.model.set(model);
            if (m_workbench.search.showsDocument())
                m_workbench.mode.set(Mode::Search);
            if (m_workbench.settings.get().costs == Costs::Plain)
                m_workbench.settings.change([](Settings& settings) { settings.costs = Costs::Learned; });
            const MapDocument& document = m_workbench.document;
            if (isPicture && document.path() == mapPath && !document.problem().map->picture)
                m_workbench.search.reread({.tile = m_workbench.model.tile()});
            else if (m_workbench.search.showsDocument())
                m_workbench.search.run();
            emit opened(QFileInfo(path).absoluteFilePath());
        });
    });
}

void FileOpener::openRuns(const QStringList& paths)
{
    m_workbench.document.cancelReading();
    m_tasks.replace([this, paths](const TaskLink& link) {
        if (const auto profiles = ProfileControl::read(paths); !profiles.empty()) {
            return link.post([=, this] {
                m_workbench.mode.set(Mode::Profile);
                m_workbench.profiles.show(profiles, [this, paths] { openRuns(paths); });
                for (const QString& path : paths)
                    emit opened(QFileInfo(path).absoluteFilePath());
            });
        }
        std::optional<TrainingStart> training;
        QString trainingFile;
        for (const QString& path : paths) {
            if (auto start = inspectRunFile(toPath(path))) {
                training = std::move(start);
                trainingFile = path;
            }
        }
        const auto show = [=, this] {
            m_workbench.mode.set(training ? Mode::Train : Mode::Search);
            m_workbench.settings.leaveExample();
            m_workbench.jobsInFront().follow(paths, [this, paths] { openRuns(paths); });
            for (const QString& path : paths)
                emit opened(QFileInfo(path).absoluteFilePath());
            if (training)
                fillForm(*training, trainingFile);
        };
        link.post([=, this] {
            m_workbench.notices.confirm(training ? m_workbench.training.workAtRisk() : QString(), show);
        });
    });
}

void FileOpener::fillForm(const TrainingStart& training, const QString& runFile)
{
    if (training.settings.empty())
        return;
    try {
        m_workbench.settings.set(resuming(training, runFile, m_workbench.settings.get()));
    } catch (const InputError& error) {
        emit m_workbench.notices.failed("the training's settings cannot fill the form: " +
                                        plainText(error.what()));
    }
}

} // namespace astarscope::ui
