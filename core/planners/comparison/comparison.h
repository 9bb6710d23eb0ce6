#pragma once

#include "core/planners/comparison/evaluation.h"

namespace astarscope {

// Several planners on the same problems, for `eval`, the Compare screen and Python's `evaluate`.

class Model;
struct PlannerType;

/// A planner's part in a comparison. Those from Plain on make up the curve that the others are measured by.
enum class PlannerKind : std::uint8_t { Model, Untrained, Baseline, Plain, Weighted, BestFirst };

constexpr Names<6> enumNames(PlannerKind)
{
    return {"model", "untrained", "baseline", "plain", "weighted", "best_first"};
}

struct PlannerResult {
    std::string name;
    PlannerKind kind = PlannerKind::Plain;
    std::shared_ptr<const Model> model;
    double gRatio = 0.5;
    const PlannerType* type = nullptr; ///< Unknown in a file of rows.
    std::string encoder;               ///< The kind of its model, if it has one.
    ByMap<Answer> answers;
    Scores scores;
    Scores fromFirst; ///< Less the first planner's.
};

struct Comparison {
    std::shared_ptr<const std::vector<Example>> examples; ///< The tasks point into them.
    Moves moves = Moves::Moore;
    ByMap<Task> tasks;
    std::vector<PlannerResult> planners; ///< In the order of their kinds. One is plain A*.
    std::string searchDevice;
    std::string searchReason;

    const PlannerResult& plain() const;
    std::int64_t problems() const;
    Attempt attemptAt(const PlannerResult& planner, std::size_t map, std::size_t task) const;

    /// Gives the models these names, where one is not empty, and then a number to any whose name is taken.
    void rename(std::span<const std::string> names);

    /// Fills in the planners' scores from their answers, unless it is stopped.
    void score(const std::stop_token& stop = {});
};

} // namespace astarscope
