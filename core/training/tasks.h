#pragma once

#include "core/base/random.h"
#include "core/search/search.h"
#include "core/training/dataset.h"

namespace astarscope {

class ThreadPool;

/// One problem, with what its history should be.
struct Task {
    const Example* example = nullptr;
    Endpoints ends;
    std::vector<std::int32_t> target; ///< Cells: the start's, and not the goal's.
    double shortestLength = 0;        ///< As the kind of move counts it.
};

/// Its start is from the 55th to the 70th, the 85th or the 100th percentile of the distances to the goal.
Task drawTrainingTask(const Example& example, Moves moves, Random& random);

/// One for each example, drawn on all cores.
std::vector<Task> drawTrainingTasks(std::span<const Example* const> examples, Moves moves, Random& random,
                                    ThreadPool& threads);

/// The paper's protocol: a third of the starts each from 55% to 70%, 85% and 100% of the greatest distance.
/// An example with its own start gives that one task.
std::vector<Task> drawEvaluationTasks(const Example& example, Moves moves, int count, Random& random);

/// The tasks' maps one after another, as a batch takes them. They must be of one size.
std::vector<std::uint8_t> passableOf(std::span<const Task> tasks);
std::vector<std::uint8_t> targetsOf(std::span<const Task> tasks);
Problems problemsOf(std::span<const Task> tasks, const std::uint8_t* passable);

} // namespace astarscope
