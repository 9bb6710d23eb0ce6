#pragma once

#include "core/maps/dataset.h"
#include "ui/model/jobs/forecaster.h"
#include "ui/model/jobs/job_control.h"

namespace astarscope::ui {

class Notices;
class SettingsStore;

/// Runs one training at a time.
class TrainingControl : public JobControl {
    Q_OBJECT

public:
    enum class State { Idle, Reading, Running, Paused };

    TrainingControl(SettingsStore& settings, Notices& notices);

    State state() const;
    bool isRunning() const override { return JobControl::isRunning() || m_training.isBusy(); }
    const TaskGroup& trainingTasks() const { return m_training; }
    /// What another training would lose, as a sentence; empty if nothing.
    QString workAtRisk() const;
    /// Whether the folder in the settings holds a checkpoint.
    bool canResume() const;
    /// Since the start, and without the pauses. Unset until a batch has ended.
    std::optional<double> secondsLeft() const { return m_secondsLeft; }

    /// Of a training on this data, which may be null. There is none while one runs, or for the settings of
    /// the last.
    void forecastOn(const std::shared_ptr<const Dataset>& data);
    const Forecaster& forecaster() const { return m_forecaster; }

    void run() override { confirmAndStart(false); }
    void resume() { confirmAndStart(true); }
    /// Without asking. The session is reset only once the data and the settings have proved usable.
    void start(bool resumes);
    void retry(int index, const Settings& settings) override;
    void follow(const QStringList& runFiles, const std::function<void()>& onReplaced) override;

    /// Both take hold after the batch at hand.
    void setPaused(bool isPaused);
    void stop() override;

signals:
    /// An epoch had the best validation score so far. The example's toy models are not passed on.
    void improved(const std::shared_ptr<const NamedModel>& model);

private:
    class Gate;
    struct Preparation;

    void confirmAndStart(bool resumes);
    void launch(const Settings& settings, const std::shared_ptr<Preparation>& prepared);
    void train(const TaskLink& link, RunId id, const Settings& settings, Preparation& prepared, Gate& gate);

    SettingsStore& m_settings;
    Notices& m_notices;
    std::shared_ptr<Gate> m_gate; ///< Null while the data is read.
    bool m_isPaused = false;
    std::optional<double> m_secondsLeft;
    std::optional<Settings> m_lastStarted;
    Forecaster m_forecaster;
    TaskGroup m_training;
};

} // namespace astarscope::ui
