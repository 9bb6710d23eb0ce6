#pragma once

#include "ui/model/comparison/compare_choices.h"
#include "ui/model/jobs/job_control.h"

namespace astarscope {
struct Comparison;
}

namespace astarscope::ui {

class Notices;
class SettingsStore;
struct ProblemPlace;
struct ProblemToShow;

/// Runs one comparison at a time. Its session holds the planners' searches of one problem.
class CompareControl : public JobControl {
    Q_OBJECT

public:
    CompareControl(SettingsStore& settings, Notices& notices);

    const CompareChoices& choices() const { return m_choices; }
    void change(const std::function<void(CompareChoices&)>& edit);

    /// The last result stays until the next is there, and so if that fails or is stopped.
    void run() override;
    void openRows(const QString& path);
    void retry(int index, const Settings& settings) override;
    void stop() override;
    bool isRunning() const override { return JobControl::isRunning() || m_comparing.isBusy(); }
    const TaskGroup& comparingTasks() const { return m_comparing; }
    /// Unset while the files are read.
    std::optional<int> percentDone() const { return m_percentDone; }

    /// Null until there is one.
    const std::shared_ptr<const Comparison>& result() const { return m_result; }
    /// The data or the file of rows, and then all else that the result was made from.
    const QString& title() const { return m_title; }
    const QString& description() const { return m_description; }
    /// Whether the form says something else than what the result was made from.
    bool hasPendingChoices() const { return m_choicesOfResult && m_choicesOfResult != m_choices; }
    /// An empty name changes nothing.
    void renameModels(const QStringList& names);

    /// The one whose worst problems are listed.
    int planner() const { return m_planner; }
    void setPlanner(int planner);
    /// Searches it again with plain A*, that planner, and as many other models as there is room for.
    void showProblem(const ProblemPlace& place);
    bool isFromRows() const { return m_result && !m_choicesOfResult; }

signals:
    void choicesChanged();
    void progressed();
    void resultChanged();
    void plannerChanged();
    void renamed();

private:
    void adopt(std::shared_ptr<const Comparison> result, std::optional<CompareChoices> choices,
               const std::string& source);
    void search(const ProblemToShow& shown, const ProblemPlace& place);

    SettingsStore& m_settings;
    Notices& m_notices;
    CompareChoices m_choices;
    std::optional<CompareChoices> m_choicesOfResult; ///< Unset for a file of rows.
    std::shared_ptr<const Comparison> m_result;
    QString m_title;
    QString m_description;
    int m_planner = 0;
    std::optional<int> m_percentDone;
    TaskGroup m_comparing;
};

} // namespace astarscope::ui
