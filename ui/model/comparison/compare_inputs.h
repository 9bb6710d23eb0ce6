#pragma once

#include "core/jobs/comparison_job.h"
#include "ui/common/task_group.h"
#include "ui/model/comparison/compare_choices.h"

// Reads what the form names. All of it is slow, and throws what reading does.

namespace astarscope::ui {

ComparisonJob readComparisonJob(const CompareChoices& choices, const TaskLink& link, QStringList& warnings);

/// One problem, with the planners to show on it.
struct ProblemToShow {
    Problem problem;
    Moves moves = Moves::Moore;
    std::vector<int> planners;
    std::vector<std::shared_ptr<const Model>> models; ///< One for each of them, or null.
};

/// A file of rows has only the names of its maps and models. This finds them among the choices, and leaves
/// out the planners whose models are not there. Throws InputError if the map is not.
ProblemToShow findProblemOfRows(const Comparison& rows, const Task& task, const std::vector<int>& planners,
                                CompareChoices choices, const TaskLink& link);

} // namespace astarscope::ui
