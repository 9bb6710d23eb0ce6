// A* that trusts its heuristic more than the cost so far. At a g-ratio of 0, that is best-first search.

#include "core/base/text.h"
#include "core/planners/planner_type.h"
#include "core/search/validation.h"

namespace astarscope {
namespace {

std::vector<PlannerResult> baselines(std::span<const double> ratios)
{
    std::vector<PlannerResult> planners;
    for (const double ratio : ratios) {
        checkOptions({.gRatio = ratio});
        planners.push_back({ratio == 0 ? "Best-first" : "Weighted A*, " + withDecimals(ratio, 2),
                            ratio == 0 ? PlannerKind::BestFirst : PlannerKind::Weighted, nullptr, ratio});
    }
    return planners;
}

} // namespace

extern const PlannerType weightedAstar{.baselines = baselines};

} // namespace astarscope
