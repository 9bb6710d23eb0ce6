#include "core/planners/planner_type.h"

#include <algorithm>

namespace astarscope {

extern const PlannerType guide, learnedCosts, plainAstar, weightedAstar;

namespace {

/// A model is run by the first that takes it.
constexpr std::array plannerTypes{&guide, &learnedCosts, &plainAstar, &weightedAstar};

} // namespace

Planner PlannerType::with(const Encoder* encoder, double gRatio) const
{
    return {
        [this, encoder](const MapToPlan& request) { return onMap ? onMap(request, encoder) : Steering(); },
        gRatio};
}

const PlannerType& plannerTypeOf(const Architecture& model)
{
    return **std::ranges::find_if(plannerTypes,
                                  [&](const PlannerType* type) { return type->runs && type->runs(model); });
}

Planner plannerOf(const Encoder& encoder, double gRatio)
{
    return plannerTypeOf(encoder.architecture()).with(&encoder, gRatio);
}

std::vector<PlannerResult> baselinesFor(std::span<const double> weightedRatios)
{
    std::vector<PlannerResult> planners;
    for (const PlannerType* type : plannerTypes) {
        if (!type->baselines)
            continue;
        for (PlannerResult& planner : type->baselines(weightedRatios))
            planners.emplace_back(std::move(planner)).type = type;
    }
    std::ranges::stable_sort(planners, {}, &PlannerResult::kind);
    return planners;
}

} // namespace astarscope
