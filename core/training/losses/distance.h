#pragma once

#include "core/base/random.h"
#include "core/maps/occupancy_map.h"
#include "core/planners/guide/guided_map.h"

namespace astarscope {

/// How far a guide's estimates are from the true distances to a goal. Adds `weight` times the derivatives to
/// `by`, if that is given.
double distanceLoss(const GuidedMap& guided, const OccupancyMap& map, Point goal, Random& random,
                    std::optional<GuideOutputs<float>> by = std::nullopt, float weight = 1);

} // namespace astarscope
