#include "ui/model/file_opener.h"

#include "core/formats/model_file.h"
#include "core/runs/run_reader.h"
#include "core/runs/training_folder.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/active_model.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/inputs/map_list.h"
#include "ui/model/jobs/job_control.h"
#include "ui/model/jobs/run_tasks.h"
#include "ui/model/settings/settings_store.h"

#include <QFileInfo>

namespace astarscope::ui {
namespace {

bool looksLikeModelFile(const QString& path)
{
    return std::any_of(modelExtensions.begin(), modelExtensions.end(),
                       [&](const char* extension) { return path.endsWith(extension, Qt::CaseInsensitive); });
}

} // namespace

FileOpener::FileOpener(JobControl& jobs, MapDocument& document, MapList& maps, SettingsStore& settings,
                       ActiveModel& model)
    : m_jobs(jobs), m_document(document), m_maps(maps), m_settings(settings), m_model(model)
{
    // A file that is still being opened would take the training's place when it came.
    connect(&jobs, &JobControl::trainingRequested, this, &FileOpener::cancel);
}

void FileOpener::cancel()
{
    m_document.cancelReading();
    m_tasks.abandon();
}

void FileOpener::open(const QStringList& paths)
{
    if (paths.isEmpty())
        return;
    const QString& first = paths.front();
    if (QFileInfo(first).isDir())
        openFolder(first);
    else if (looksLikeModelFile(first))
        openModel(first);
    else if (!first.startsWith(sampleFolder) && looksLikeRunFile(toPath(first)))
        m_jobs.unlessWorkIsLost(AtRisk::Training, [this, paths] { openRuns(paths); });
    else
        m_jobs.unlessWorkIsLost(AtRisk::Everything, [this, first] { openMap(first); });
}

void FileOpener::openFolder(const QString& folder)
{
    const QString path = QFileInfo(folder).absoluteFilePath();
    m_tasks.replace([this, path](const TaskLink& link) {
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

void FileOpener::openMap(const QString& path)
{
    m_tasks.abandon();
    const QFileInfo file(path);
    m_document.open(file.absoluteFilePath(), [this, file] {
        m_settings.leaveExample();
        if (m_maps.indexOf(file.absoluteFilePath()).isValid())
            return;
        m_maps.setFolder(file.absolutePath());
        emit opened(file.absoluteFilePath());
    });
}

void FileOpener::openModel(const QString& path)
{
    m_tasks.start([this, path](const TaskLink& link) {
        const std::filesystem::path file = toPath(path);
        const auto model =
            std::make_shared<const NamedModel>(NamedModel{file.filename().string(), readModel(file)});
        link.post([this, path, model] {
            m_model.set(model);
            if (m_settings.get().costs == Costs::Plain)
                m_settings.change([](Settings& settings) { settings.costs = Costs::Learned; });
            if (m_jobs.showsDocument())
                m_jobs.search(Session::Start::AtBeginning);
            emit opened(QFileInfo(path).absoluteFilePath());
        });
    });
}

void FileOpener::openRuns(const QStringList& paths)
{
    m_document.cancelReading();
    m_tasks.replace([this, paths](const TaskLink& link) {
        bool hasTraining = false;
        for (const QString& path : paths)
            hasTraining |= inspectRunFile(toPath(path));
        link.post([this, paths, hasTraining] {
            m_jobs.follow(paths, hasTraining ? Mode::Train : Mode::Search,
                          [this, paths] { openRuns(paths); });
            for (const QString& path : paths)
                emit opened(QFileInfo(path).absoluteFilePath());
        });
    });
}

} // namespace astarscope::ui
