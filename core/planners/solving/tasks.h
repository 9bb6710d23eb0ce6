#pragma once

#include "core/base/random.h"
#include "core/maps/dataset.h"
#include "core/search/search_site.h"

namespace astarscope {

class ThreadPool;

/// One problem, with what its history should be.
struct Task {
    const Example* example = nullptr;
    Endpoints ends;
    std::vector<std::int32_t> target;          ///< Cells: the start's, and not the goal's.
    double shortestLength = 0;                 ///< As the kind of move counts it.
    std::shared_ptr<const Example> ownExample; ///< Set if `example` was made for this task alone.
    std::uint64_t seed = 0;                    ///< For a loss that draws more.
    std::optional<double> leastCost; ///< By trueCostOf(), in an evaluation on a map with true costs.
};

/// What a path truly costs on a map that says so. As in the WarCraft set, its last cell counts too.
double trueCostOf(std::span<const Point> path, const OccupancyMap& map, Moves moves);

/// The target's cells, and then the goal.
std::vector<std::int32_t> wholeTargetOf(const Task& task);

/// Its start is from the 55th to the 70th, the 85th or the 100th percentile of the distances to the goal.
Task drawTrainingTask(const Example& example, Moves moves, Random& random);

using DrawTask = Task (*)(const Example& example, Moves moves, Random& random);

/// One for each example, drawn on all cores.
std::vector<Task> drawTrainingTasks(std::span<const Example* const> examples, Moves moves, Random& random,
                                    ThreadPool& threads, DrawTask draw = drawTrainingTask);

/// The paper's protocol: a third of the starts each from 55% to 70%, 85% and 100% of the greatest distance.
/// An example with its own start gives that one task.
std::vector<Task> drawEvaluationTasks(const Example& example, Moves moves, int count, Random& random);

/// The tasks' maps one after another, as a batch takes them. They must be of one size.
std::vector<std::uint8_t> passableOf(std::span<const Task> tasks);
std::vector<std::uint8_t> picturesOf(std::span<const Task> tasks); ///< Empty if they have none.
std::vector<std::uint8_t> targetsOf(std::span<const Task> tasks);
Problems problemsOf(std::span<const Task> tasks, const std::uint8_t* passable,
                    const std::uint8_t* pictures = nullptr);
SearchSample sampleOf(std::span<const Task> tasks, const SearchOptions& options);

/// The tasks as problems at the site of their search, from arrays on the job's device.
struct PlacedProblems {
    PlacedProblems(const SearchSite& site, std::span<const Task> tasks, const std::uint8_t* walls,
                   const float* costs);

    Problems problems;
    SearchSite::Fetched<std::uint8_t> passable;
    SearchSite::Fetched<float> cost;
};

} // namespace astarscope
