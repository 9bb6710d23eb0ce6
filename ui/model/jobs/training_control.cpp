#include "ui/model/jobs/training_control.h"

#include "core/base/stopwatch.h"
#include "core/formats/dataset_file.h"
#include "core/formats/maps/reading_settings.h"
#include "core/jobs/training_job.h"
#include "core/runs/training_folder.h"
#include "core/training/training_settings.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/bundled.h"
#include "ui/model/jobs/run_tasks.h"
#include "ui/model/runs/run_feed.h"

#include <condition_variable>

namespace astarscope::ui {

Dataset readTrainingData(const Settings& settings)
{
    const TrainingChoices& choices = settings.training;
    if (choices.data.empty())
        return exampleDataset();
    return readDataset(choices.data, trainingSettings().with(choices.values).search.moves,
                       readingSettings().with(choices.reading));
}

class TrainingControl::Gate {
public:
    void setShut(bool isShut)
    {
        const std::scoped_lock lock(m_mutex);
        m_isShut = isShut;
        m_changed.notify_all();
    }

    /// Returns the seconds that it waited.
    double pass(const std::stop_token& stop)
    {
        const Stopwatch stopwatch;
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, stop, [this] { return !m_isShut; });
        return stopwatch.seconds();
    }

private:
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    bool m_isShut = false;
};

struct TrainingControl::Preparation {
    Preparation(const Settings& settings, bool resumes)
        : data(readTrainingData(settings)), job{data, settingsFor(settings.trainingValues(), data)}
    {
        const TrainingChoices& choices = settings.training;
        if (!choices.outFolder().empty())
            job.resumeFrom = folder.emplace(choices.outFolder()).findCheckpoint(resumes);
        checkTrainingJob(job);
    }

    Dataset data;
    TrainingJob job;
    std::optional<TrainingFolder> folder;
};

TrainingControl::TrainingControl(Session& session) : m_session(session)
{
    connect(&m_tasks, &TaskGroup::busyChanged, this, &TrainingControl::stateChanged);
}

TrainingControl::State TrainingControl::state() const
{
    if (!m_tasks.isBusy())
        return State::Idle;
    if (!m_gate)
        return State::Reading;
    return m_isPaused ? State::Paused : State::Running;
}

void TrainingControl::start(const Settings& settings, bool resumes)
{
    m_gate.reset();
    m_isPaused = false;
    m_secondsLeft.reset();
    // An earlier training may still be writing to the same folder, so this waits for it to end.
    m_tasks.replace([this, settings, resumes](const TaskLink& link) {
        const auto prepared = std::make_shared<Preparation>(settings, resumes);
        if (!link.stop().stop_requested())
            link.post([this, settings, prepared] { run(settings, prepared); });
    });
}

void TrainingControl::setPaused(bool isPaused)
{
    if (!m_gate)
        return;
    m_isPaused = isPaused;
    m_gate->setShut(isPaused);
    emit stateChanged();
}

void TrainingControl::run(const Settings& settings, const std::shared_ptr<Preparation>& prepared)
{
    emit starting();
    const RunId id = m_session.reset(1, Session::Start::AtEnd, true).front();
    QStringList warnings;
    for (const std::string& reason : prepared->data.skipped)
        warnings << textOf("skipped ", reason);
    for (const std::string& warning : prepared->data.warnings)
        warnings << textOf(warning);
    if (!warnings.isEmpty())
        emit warned(warnings);

    m_gate = std::make_shared<Gate>();
    m_tasks.start([this, id, settings, prepared, gate = m_gate](const TaskLink& link) {
        train(link, id, settings, *prepared, *gate);
    });
    emit stateChanged();
}

void TrainingControl::train(const TaskLink& link, RunId id, const Settings& settings, Preparation& prepared,
                            Gate& gate)
{
    TrainingJob& job = prepared.job;
    job.save = [&](const Checkpoint& checkpoint) {
        if (prepared.folder)
            prepared.folder->save(checkpoint);
        if (checkpoint.epoch != checkpoint.bestEpoch || settings.training.data.empty())
            return;
        const auto best = std::make_shared<const NamedModel>(
            NamedModel{concat("epoch ", checkpoint.epoch, " of the training"), checkpoint.model});
        link.post([this, best] { emit improved(best); });
    };

    RunFeed feed(link, m_session, id, !prepared.folder);
    const Stopwatch stopwatch;
    double pausedSeconds = 0;
    const auto sink = [&](std::vector<Record> records) {
        const auto* const batch = std::get_if<BatchEnd>(&records.back());
        const double done = batch ? job.progressAt(*batch) : 0;
        feed.push(prepared.folder ? prepared.folder->write(std::move(records)) : std::move(records));
        feed.handOver();
        if (done > 0) {
            const double left = (stopwatch.seconds() - pausedSeconds) * (1 - done) / done;
            link.post([this, left] { m_secondsLeft = left; });
            pausedSeconds += gate.pass(link.stop());
        }
    };
    const JobDevice place(settings);
    CachingAllocator allocator(place.device, place.budget);
    runTrainingJob(job, place.device, allocator, sink, link.stop());
}

} // namespace astarscope::ui
