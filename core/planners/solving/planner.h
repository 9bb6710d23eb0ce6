#pragma once

#include "core/planners/solving/tasks.h"

#include <functional>
#include <map>

namespace astarscope {

class GuidedMap;
struct SearchStart;

/// What a planner made of one task.
struct Answer {
    std::int32_t steps = 0;
    std::int32_t coarseNodes = 0; ///< That the planner settled to find its heuristic.
    double length = 0;            ///< As the kind of move counts it; infinite if there is no path.
    double loss = 0;
    double networkSeconds = 0;  ///< The planner's work on the whole map, and its network's for this task.
    double querySeconds = 0;    ///< All the rest. Tasks that are solved together share their time equally.
    std::optional<double> cost; ///< The true one, if the task has a least cost.
    std::map<std::string_view, double> measures; ///< What scores have measured of the path, by their keys.
};

/// Some tasks on one map, which are about to be searched together.
struct Query {
    const SearchSite& site;
    std::span<const Task> tasks;
    std::span<Answer> answers;     ///< One for each task, in which a planner notes its work.
    SearchStart* record = nullptr; ///< Of a single search that will be shown, for whatever a planner can add.
};

/// How a planner steers the searches on one map. Without either function, that is plain A*.
struct Steering {
    /// A map of costs for each task. They and `passable` are on the job's device.
    std::function<std::shared_ptr<const float>(const Query&, const std::uint8_t* passable)> costs;
    /// Writes a map of estimated distances to the goal for each task, in host memory.
    std::function<void(const Query&, float* estimates)> heuristics;
    double seconds = 0;                         ///< That it took to work this out.
    std::shared_ptr<const GuidedMap> coarseMap; ///< If the heuristics come from one.
};

struct MapToPlan {
    const SearchSite& site;
    const OccupancyMap& map;
    Moves moves = Moves::Moore;
    bool outlivesDevice = false; ///< Whether heuristics will be asked for after the device's memory has gone.
};

/// A planner that is ready to run. This is all that a solver knows of it.
struct Planner {
    std::function<Steering(const MapToPlan&)> onMap; ///< Unset for unit costs and the usual heuristic.
    double gRatio = 0.5;
};

} // namespace astarscope
