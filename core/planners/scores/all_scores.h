#pragma once

#include "core/planners/scores/chamfer.h"
#include "core/planners/scores/cost_ratio.h"
#include "core/planners/scores/effort.h"
#include "core/planners/scores/exp.h"
#include "core/planners/scores/hmean.h"
#include "core/planners/scores/length_ratio.h"
#include "core/planners/scores/opt.h"

namespace astarscope::scores {

/// In the order of the tables' columns.
inline constexpr std::array all{
    &steps, &coarseNodes,    &stepsRatio,   &lengthRatio, &opt,       &costRatio, &chamfer, &exp,
    &hmean, &networkSeconds, &querySeconds, &workRatio,   &timeRatio, &length,    &loss,
};

} // namespace astarscope::scores
