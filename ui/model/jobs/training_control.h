#pragma once

#include "core/training/dataset.h"
#include "ui/common/task_group.h"
#include "ui/model/inputs/problem.h"
#include "ui/model/runs/session.h"
#include "ui/model/settings/settings.h"

namespace astarscope::ui {

Dataset readTrainingData(const Settings& settings);

/// Runs one training at a time into a session.
class TrainingControl : public QObject {
    Q_OBJECT

public:
    enum class State { Idle, Reading, Running, Paused };

    explicit TrainingControl(Session& session);

    State state() const;
    const TaskGroup& tasks() const { return m_tasks; }

    /// The session is reset only once the data and the settings have proved usable, just after starting().
    void start(const Settings& settings, bool resumes);

    /// Takes hold after the batch at hand, as do the next two.
    void setPaused(bool isPaused);
    void stop() { m_tasks.stop(); }
    void abandon() { m_tasks.abandon(); }

    /// Since start(), and without the pauses. Unset until a batch has ended.
    std::optional<double> secondsLeft() const { return m_secondsLeft; }

signals:
    void stateChanged();
    void starting();
    void warned(const QStringList& warnings); ///< About maps that were skipped, or used all the same.
    /// An epoch had the best validation score so far. The example's toy models are not passed on.
    void improved(const std::shared_ptr<const NamedModel>& model);

private:
    class Gate;
    struct Preparation;

    void run(const Settings& settings, const std::shared_ptr<Preparation>& prepared);
    void train(const TaskLink& link, RunId id, const Settings& settings, Preparation& prepared, Gate& gate);

    Session& m_session;
    std::shared_ptr<Gate> m_gate; ///< Null while the data is read.
    bool m_isPaused = false;
    std::optional<double> m_secondsLeft;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
