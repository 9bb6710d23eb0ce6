#pragma once

#include "core/planners/scores/chamfer.h"

namespace astarscope::scores {

/// The percentage of paths that are the shortest, or the cheapest if the task has true costs.
inline constexpr Score opt{
    .key = "opt",
    .column = {"Opt", Score::Shown::Always, 1},
    .ofAttempt = [](const Attempt& attempt) -> double {
        const auto& [task, answer, plain] = attempt;
        if (answer.cost) // Costs are floats, so equal sums of them differ a little.
            return *answer.cost <= task.leastCost.value() * (1 + 1e-6) ? 100 : 0;
        if (answer.measures.contains(chamfer.key)) // Without true costs, nobody knows a picture's best path.
            return notApplicable;
        return answer.length <= task.shortestLength + 1e-6 ? 100 : 0;
    }};

} // namespace astarscope::scores
