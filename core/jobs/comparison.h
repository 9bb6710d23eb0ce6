#pragma once

#include "core/memory/caching_allocator.h"
#include "core/training/evaluation.h"

// Several planners on the same problems, for `eval` and the Compare screen.

namespace astarscope {

struct ComparedModel {
    std::string name;
    std::shared_ptr<const Model> model;
};

struct ComparisonJob {
    std::shared_ptr<const std::vector<Example>> examples;
    std::vector<ComparedModel> models;
    SearchOptions search; ///< Its moves hold for every planner, and its g-ratio for the models.
    std::vector<double> weightedRatios{0.2, 0}; ///< Weighted A*'s g-ratios, of which 0 is best-first search.
    std::optional<SearchPlace> searchOn;
    bool isRatioChosen = false; ///< Otherwise a model for exact searches gets those.
};

enum class PlannerKind : std::uint8_t { Model, Untrained, Plain, Weighted, BestFirst };

constexpr Names<5> enumNames(PlannerKind)
{
    return {"model", "untrained", "plain", "weighted", "best_first"};
}

struct PlannerResult {
    std::string name;
    PlannerKind kind = PlannerKind::Plain;
    std::shared_ptr<const Model> model;
    double gRatio = 0.5;
    ByMap<Answer> answers;
    Scores scores;
    Differences fromFirst; ///< From the first planner's scores.
};

struct Comparison {
    std::shared_ptr<const std::vector<Example>> examples; ///< The tasks point into them.
    Moves moves = Moves::Moore;
    ByMap<Task> tasks;
    /// The models, the first of them untrained, plain A*, and then the weighted ones.
    std::vector<PlannerResult> planners;
    std::string searchDevice;
    std::string searchReason;

    const PlannerResult& plain() const;
    std::int64_t problems() const;
};

/// Gives nothing if it is stopped. Throws OutOfMemory if a single problem does not fit.
std::optional<Comparison> runComparison(const ComparisonJob& job, Device& device, CachingAllocator& allocator,
                                        const std::stop_token& stop = {},
                                        const Evaluation::Progress& showProgress = {});

/// A model's name in a table: its file's, or its folder's if that holds a training.
std::string nameForModel(const std::string& path);

} // namespace astarscope
