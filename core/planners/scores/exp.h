#pragma once

#include "core/planners/scores/score.h"

#include <algorithm>

namespace astarscope::scores {

/// The percentage of plain A*'s steps that is saved. More steps than that count as none saved.
inline constexpr Score exp{
    .key = "exp", .column = {"Exp", Score::Shown::OnMaps, 1}, .ofAttempt = [](const Attempt& attempt) {
        return 100 * std::max(0.0, 1 - 1.0 * attempt.answer.steps / attempt.plain.steps);
    }};

} // namespace astarscope::scores
