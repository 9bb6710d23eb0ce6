#pragma once

#include "core/planners/scores/score.h"

namespace astarscope::scores {

/// A path's length over the shortest.
inline constexpr Score lengthRatio{.key = "length_ratio",
                                   .column = {"Longer, %", Score::Shown::OnMaps, 2, 100, 1, true},
                                   .ofAttempt = [](const Attempt& attempt) {
                                       return attempt.task.shortestLength > 0
                                                  ? attempt.answer.length / attempt.task.shortestLength
                                                  : 1;
                                   }};

} // namespace astarscope::scores
