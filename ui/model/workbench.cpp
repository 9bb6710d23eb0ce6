#include "ui/model/workbench.h"

#include "core/device/device_error.h"
#include "core/device/devices.h"
#include "core/formats/input_file.h"
#include "core/formats/map_image.h"
#include "core/formats/model_file.h"
#include "core/jobs/learned_costs.h"
#include "core/jobs/search_job.h"
#include "core/maps/endpoints.h"
#include "core/memory/size_rules.h"
#include "core/runs/run_reader.h"
#include "core/runs/run_writer.h"
#include "ui/export/export.h"
#include "ui/wording.h"

#include <QFile>
#include <QScopeGuard>

#include <thread>

namespace astarscope::ui {
namespace {

constexpr double examplePlaySeconds = 10;
constexpr double usualPlaySeconds = 4;

std::string readBundled(const char* name)
{
    QFile file(name);
    if (!file.open(QIODevice::ReadOnly))
        throw FileError(concat("this build lacks ", name));
    return file.readAll().toStdString();
}

MapReading readExample()
{
    return decodeMapImage(readBundled(":/maps/rooms.png"));
}

bool looksLikeModelFile(const std::filesystem::path& path)
{
    const std::string extension = lowerCase(path.extension().string());
    return extension == ".safetensors" || extension == ".ckpt" || extension == ".pt" || extension == ".pth";
}

std::vector<DeviceInfo> gpusOrNone()
{
    std::vector<DeviceInfo> devices;
    try {
        for (const GpuInfo& gpu : listGpus())
            devices.push_back(gpu.device);
    } catch (const Error&) {
        return {}; // The automatic choice gives the reason.
    }
    return devices;
}

/// Throws unless the file starts as a run that this version can read.
void checkRunFile(const std::filesystem::path& path)
{
    Run run;
    try {
        RunReader(path).readSome([&](Record record) { run.append(std::move(record)); });
    } catch (const InputError&) {
        if (!run.start()) // Later damage is reported when the run is loaded, up to it.
            throw;
    }
}

} // namespace

Workbench::Workbench()
{
    for (const TaskGroup* tasks : {&m_deviceTasks, &m_openTasks, &m_runTasks, &m_saveTasks})
        connect(tasks, &TaskGroup::failed, this, &Workbench::failed);
    connect(&m_runTasks, &TaskGroup::busyChanged, &m_player, &Player::setExpectsMore);
    connect(&m_runTasks, &TaskGroup::busyChanged, this, &Workbench::runningChanged);
    identifyDevice();
}

void Workbench::setSettings(const Settings& settings)
{
    if (settings == m_settings)
        return;
    const Settings before = std::exchange(m_settings, settings);
    m_hasExampleEngines &= before.engines == settings.engines;
    m_hasExampleBudget &= before.budget == settings.budget;
    if (before.device != settings.device)
        identifyDevice();
    emit settingsChanged();
}

void Workbench::openExample()
{
    setSettings(
        {.engines = {Engine::Dense, Engine::Sparse}, .device = m_settings.device, .budget = 256 * mebibyte});
    m_hasExampleEngines = m_hasExampleBudget = true;
    loadMap("rooms.png", readExample, [this] { startJobs(examplePlaySeconds); });
}

void Workbench::open(const QStringList& paths)
{
    if (paths.isEmpty())
        return;
    const std::filesystem::path first = toPath(paths.front());
    if (looksLikeRunFile(first)) {
        openRuns(paths);
        return;
    }
    if (looksLikeModelFile(first)) {
        openModel(first);
        return;
    }
    const auto read = [first] { return readMap(first); };
    loadMap(first.filename().string(), read, [this] {
        leaveExample();
        run();
    });
}

void Workbench::setEndpoints(const Endpoints& endpoints)
{
    if (!m_map)
        return;
    try {
        checkEndpoints(m_map->map, endpoints, SwapHint::No);
    } catch (const InputError& error) {
        emit failed(plainText(error.what()));
        return;
    }
    m_map = std::make_shared<OpenMap>(OpenMap{m_map->name, m_map->map, endpoints, m_map->description});
    emit mapChanged();
    run();
}

void Workbench::run()
{
    if (m_map)
        startJobs(usualPlaySeconds);
}

void Workbench::stop()
{
    m_runTasks.stop();
    m_player.pause();
}

bool Workbench::canSaveRun() const
{
    return m_map && m_session.focusedRun() && m_session.focusedRun()->end();
}

void Workbench::saveRun(const QString& path)
{
    if (canSaveRun())
        saveInBackground(path, [file = toPath(path), records = m_records.at(m_session.focus())] {
            RunWriter(file).append(records);
        });
}

void Workbench::exportPlot(const QString& path, const FigureOptions& options)
{
    try {
        saveInBackground(path, prepareExport(m_session.snapshot(), toPath(path), options));
    } catch (const std::exception& error) {
        emit failed(plainText(error.what()));
    }
}

void Workbench::loadMap(std::string name, std::function<MapReading()> read, std::function<void()> then)
{
    m_openTasks.abandon();
    m_openTasks.start([this, name = std::move(name), read = std::move(read),
                       then = std::move(then)](const TaskLink& link) {
        MapReading reading = read();
        const Endpoints endpoints = namingFile(name, [&] { return defaultEndpoints(reading.map); });
        const std::string description = concat(reading.map.size, ", ", reading.format, "; ", reading.rule);
        auto map =
            std::make_shared<const OpenMap>(OpenMap{name, std::move(reading.map), endpoints, description});
        link.post([this, map, then] {
            m_map = map;
            emit mapChanged();
            then();
        });
    });
}

/// The example's engines and budget are its own: the user's maps get the usual ones.
void Workbench::leaveExample()
{
    Settings settings = m_settings;
    if (std::exchange(m_hasExampleEngines, false))
        settings.engines = Settings{}.engines;
    if (std::exchange(m_hasExampleBudget, false))
        settings.budget.reset();
    setSettings(settings);
}

void Workbench::openModel(const std::filesystem::path& path)
{
    m_openTasks.start([this, path](const TaskLink& link) {
        link.post([this, model = std::make_shared<const Model>(readModel(path))] {
            m_model = model;
            Settings settings = m_settings;
            settings.learned = true;
            setSettings(settings);
            run();
        });
    });
}

void Workbench::openRuns(const QStringList& paths)
{
    m_openTasks.abandon();
    m_openTasks.start([this, paths](const TaskLink& link) {
        for (const QString& path : paths)
            checkRunFile(toPath(path));
        link.post([this, paths] {
            m_map.reset();
            replaceRuns(static_cast<int>(paths.size()), Session::Start::AtEnd);
            emit mapChanged();
            for (int index = 0; index < paths.size(); ++index)
                followRun(paths, index);
        });
    });
}

void Workbench::replaceRuns(int count, Session::Start start)
{
    m_runTasks.abandon();
    m_player.pause();
    m_records.assign(count, {});
    m_settingsOfRuns = m_settings;
    m_session.reset(count, start);
    emit runsReplaced();
}

void Workbench::followRun(const QStringList& paths, int index)
{
    const std::filesystem::path path = toPath(paths[index]);
    const auto deliver = [this, index, path](std::vector<Record> records) {
        namingFile(path, [&] { m_session.append(index, std::move(records)); });
    };
    m_runTasks.start([this, paths, path, deliver](const TaskLink& link) {
        RunReader reader(path);
        for (bool hasEnded = false; !hasEnded && !link.stop().stop_requested();) {
            const auto records = std::make_shared<std::vector<Record>>();
            const auto postRecords = qScopeGuard([&] { // Also those before a damaged line.
                if (!records->empty())
                    link.post([deliver, records] { deliver(std::move(*records)); });
            });
            const bool hasMore = reader.readSome([&](Record record) {
                hasEnded = std::holds_alternative<RunEnd>(record);
                records->push_back(std::move(record));
            });
            if (hasMore || !records->empty())
                continue;
            if (reader.wasReplaced())
                return link.post([this, paths] { openRuns(paths); });
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
    });
}

void Workbench::startJobs(double playSeconds)
{
    const auto count = static_cast<int>(m_settings.engines.size());
    replaceRuns(count, Session::Start::AtBeginning);
    for (int index = 0; index < count; ++index)
        startJob(index, m_settings.engines[index]);
    m_player.setDuration(playSeconds);
    m_player.play();
}

void Workbench::startJob(int index, Engine engine)
{
    m_runTasks.start([this, index, engine, map = m_map, model = m_model,
                      settings = m_settings](const TaskLink& link) {
        SearchJob job{
            .search = {.mapName = map->name,
                       .map = map->map,
                       .endpoints = map->endpoints,
                       .options = {.engine = engine, .moves = settings.moves, .gRatio = settings.gRatio},
                       .loss = settings.backward ? Loss::L1 : Loss::None}};
        const auto post = [&](std::vector<Record> records) {
            link.post([this, index, records = std::make_shared<std::vector<Record>>(std::move(records))] {
                m_records[index].insert(m_records[index].end(), records->begin(), records->end());
                m_session.append(index, std::move(*records));
            });
        };
        try {
            const std::unique_ptr<Device> device = chooseDevice(settings.device).device;
            CachingAllocator allocator(*device, settings.budget ? *settings.budget : defaultBudget(*device));
            if (settings.learned)
                job.search.cost =
                    predictCosts(model ? *model : decodeModel(readBundled(":/resources/unet.safetensors")),
                                 job.search, *device, allocator.budget());
            runSearchJob(job, *device, allocator, post, link.stop());
        } catch (const DeviceError& error) {
            link.post([this, message = plainText(error.what())] {
                if (m_settings.device == "auto")
                    identifyDevice(); // It may now mean the CPU.
                emit deviceFailed(message);
            });
        }
    });
}

void Workbench::identifyDevice()
{
    m_device.reset();
    m_deviceTasks.abandon();
    m_deviceTasks.start([this, request = m_settings.device](const TaskLink& link) {
        link.post([this, gpus = gpusOrNone()] {
            m_gpus = gpus;
            emit deviceChanged();
        });
        const ChosenDevice chosen = chooseDevice(request);
        link.post([this, choice = DeviceChoice{chosen.device->info(), chosen.reason,
                                               defaultBudget(*chosen.device)}] {
            m_device = choice;
            emit deviceChanged();
        });
    });
}

void Workbench::saveInBackground(const QString& path, std::function<void()> save)
{
    m_saveTasks.start([this, path, save = std::move(save)](const TaskLink& link) {
        save();
        link.post([this, path] { emit saved(path); });
    });
}

} // namespace astarscope::ui
