#include "ui/model/jobs/training_control.h"

#include "core/base/stopwatch.h"
#include "core/formats/training_folder.h"
#include "core/jobs/encoder_forecast.h"
#include "core/jobs/training_job.h"
#include "core/training/training_settings.h"
#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/training_data.h"
#include "ui/model/jobs/run_tasks.h"
#include "ui/model/runs/run_feed.h"
#include "ui/model/settings/settings_store.h"

#include <condition_variable>

namespace astarscope::ui {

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
    Preparation(const Settings& settings, bool resumes, const TaskLink& link)
    {
        if (const std::string out = settings.training.outFolder(); !out.empty())
            job.resumeFrom = folder.emplace(out).findCheckpoint(resumes);
        data = readChosenData(settings, job.resumeFrom ? &job.resumeFrom->model : nullptr, link);
        job.settings = settingsFor(settings.trainingValues(), data);
        checkTrainingJob(job);
    }

    Dataset data;
    TrainingJob job{data};
    std::optional<TrainingFolder> folder;
};

TrainingControl::TrainingControl(SettingsStore& settings, Notices& notices)
    : m_settings(settings), m_notices(notices)
{
    connect(&m_training, &TaskGroup::busyChanged, this, &TrainingControl::runningChanged);
}

TrainingControl::State TrainingControl::state() const
{
    if (!m_training.isBusy())
        return State::Idle;
    if (!m_gate)
        return State::Reading;
    return m_isPaused ? State::Paused : State::Running;
}

QString TrainingControl::workAtRisk() const
{
    return state() >= State::Running ? "The training will stop, and the epoch under way will be lost."
                                     : QString();
}

bool TrainingControl::canResume() const
{
    const std::string folder = m_settings.get().training.outFolder();
    std::error_code ignored;
    return !folder.empty() && exists(TrainingFolder(folder).lastCheckpoint(), ignored);
}

void TrainingControl::forecastOn(const std::shared_ptr<const Dataset>& data)
{
    if (!data || isRunning() || m_lastStarted == m_settings.get())
        return m_forecaster.clear();
    m_forecaster.start(m_settings.get(), [data, values = m_settings.get().trainingValues()](
                                             Device& device, std::int64_t budget) {
        const TrainingJob job{*data, settingsFor(values, *data)};
        checkTrainingJob(job);
        return std::vector{forecast(job, device, budget)};
    });
}

void TrainingControl::confirmAndStart(bool resumes)
{
    if (m_settings.collectEdits())
        m_notices.confirm(workAtRisk(), [this, resumes] { start(resumes); });
}

void TrainingControl::retry(int index, const Settings& settings)
{
    // With a folder the training goes on from its checkpoint, and without one it starts beside the old.
    const bool resumes = !settings.training.outFolder().empty();
    session().setPinned(index, !resumes);
    m_settings.set(settings);
    confirmAndStart(resumes);
}

void TrainingControl::follow(const QStringList& runFiles, const std::function<void()>& onReplaced)
{
    m_forecaster.clear();
    m_training.abandon();
    JobControl::follow(runFiles, onReplaced);
}

void TrainingControl::stop()
{
    state() == State::Reading ? m_training.abandon() : m_training.stop();
    JobControl::stop();
}

void TrainingControl::start(bool resumes)
{
    m_lastStarted = m_settings.get();
    m_forecaster.clear();
    m_gate.reset();
    m_isPaused = false;
    m_secondsLeft.reset();
    // An earlier training may still be writing to the same folder, so this waits for it to end.
    m_training.replace([this, settings = m_settings.get(), resumes](const TaskLink& link) {
        const auto prepared = std::make_shared<Preparation>(settings, resumes, link);
        if (!link.stop().stop_requested())
            link.post([this, settings, prepared] { launch(settings, prepared); });
    });
}

void TrainingControl::setPaused(bool isPaused)
{
    if (!m_gate)
        return;
    m_isPaused = isPaused;
    m_gate->setShut(isPaused);
    emit runningChanged();
}

void TrainingControl::launch(const Settings& settings, const std::shared_ptr<Preparation>& prepared)
{
    makeWayForNewRuns();
    const RunId id = session().reset(1, Session::Start::AtEnd, true).front();
    if (const QStringList warnings = warningsOf(prepared->data); !warnings.isEmpty())
        emit m_notices.warned(warnings);

    m_gate = std::make_shared<Gate>();
    m_training.start([this, id, settings, prepared, gate = m_gate](const TaskLink& link) {
        train(link, id, settings, *prepared, *gate);
    });
    emit runningChanged();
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

    RunFeed feed(link, session(), id, !prepared.folder);
    const Stopwatch stopwatch;
    double pausedSeconds = 0;
    bool isFirst = true;
    const auto sink = [&](std::vector<Record> records) {
        const auto* const batch = std::get_if<BatchEnd>(&records.back());
        const double done = batch ? job.progressAt(*batch) : 0;
        feed.push(prepared.folder ? prepared.folder->write(std::move(records)) : std::move(records));
        feed.handOver();
        if (const auto warning =
                prepared.folder && std::exchange(isFirst, false) ? prepared.folder->warning() : std::nullopt)
            link.post([this, warning] { emit m_notices.warned({textOf(*warning)}); });
        if (done > 0) {
            const double left = (stopwatch.seconds() - pausedSeconds) * (1 - done) / done;
            link.post([this, left] { m_secondsLeft = left; });
            pausedSeconds += gate.pass(link.stop());
        }
    };
    JobDevice place(settings);
    runTrainingJob(job, place.device, place.allocator, sink, link.stop());
}

} // namespace astarscope::ui
