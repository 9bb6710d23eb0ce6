// A* with unit costs and the usual heuristic, by which all other planners are scored.

#include "core/planners/planner_type.h"

namespace astarscope {

extern const PlannerType plainAstar{.baselines = [](std::span<const double> /*weightedRatios*/) {
    return std::vector<PlannerResult>{{"A*", PlannerKind::Plain}};
}};

} // namespace astarscope
