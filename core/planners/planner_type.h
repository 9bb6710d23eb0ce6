#pragma once

#include "core/networks/encoder.h"
#include "core/planners/comparison/comparison.h"

namespace astarscope {

/// A kind of planner. Each is one file in this folder, and an entry in the list in planner_type.cpp.
struct PlannerType {
    enum class Gives : std::uint8_t { Nothing, Costs, Heuristic };

    Gives gives = Gives::Nothing;
    /// The encoder is that of its model, if it has one, and outlives the result.
    Steering (*onMap)(const MapToPlan& request, const Encoder* encoder) = nullptr;

    // It has one of these.

    /// Whether it is the planner for such a model.
    bool (*runs)(const Architecture& model) = nullptr;
    /// The rows that it adds to every comparison.
    std::vector<PlannerResult> (*baselines)(std::span<const double> weightedRatios) = nullptr;

    Planner with(const Encoder* encoder, double gRatio = 0.5) const;
};

const PlannerType& plannerTypeOf(const Architecture& model);

/// The encoder must outlive the planner.
Planner plannerOf(const Encoder& encoder, double gRatio = 0.5);

/// Every planner that needs no model, in the order of their kinds. Throws InputError for a bad g-ratio.
std::vector<PlannerResult> baselinesFor(std::span<const double> weightedRatios);

} // namespace astarscope
