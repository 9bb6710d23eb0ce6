#pragma once

#include "core/planners/scores/exp.h"
#include "core/planners/scores/opt.h"

namespace astarscope::scores {

/// The harmonic mean of a map's Opt and Exp.
inline constexpr Score hmean{
    .key = "hmean",
    .column = {.heading = "Hmean", .shown = Score::Shown::OnMaps, .decimals = 1, .isCompared = true},
    .ofMap = [](const Score::MeanOf& mean) {
        const double product = mean(opt) * mean(exp);
        return product == 0 ? 0 : 2 * product / (mean(opt) + mean(exp));
    }};

} // namespace astarscope::scores
