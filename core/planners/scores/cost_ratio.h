#pragma once

#include "core/planners/scores/score.h"

namespace astarscope::scores {

/// A path's true cost over the least.
inline constexpr Score costRatio{.key = "cost_ratio",
                                 .column = {"Dearer, %", Score::Shown::OnPictures, 2, 100, 1, true},
                                 .ofAttempt = [](const Attempt& attempt) {
                                     if (!attempt.answer.cost)
                                         return notApplicable;
                                     return attempt.task.leastCost > 0
                                                ? *attempt.answer.cost / *attempt.task.leastCost
                                                : 1;
                                 }};

} // namespace astarscope::scores
