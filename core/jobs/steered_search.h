#pragma once

#include "core/jobs/search_job.h"
#include "core/planners/planner_type.h"

#include <mutex>

namespace astarscope {

/// Keeps what a model has worked out about the latest map, so that other ends on it need no network. Jobs on
/// several threads may share it.
class SteeringCache {
public:
    /// Nothing unless the model, the map and the moves are those that were kept.
    std::optional<Steering> find(const SearchJob& job) const;
    void keep(const SearchJob& job, Steering steering);

private:
    mutable std::mutex m_mutex;
    std::shared_ptr<const Model> m_model;
    OccupancyMap m_map;
    Moves m_moves = Moves::Moore;
    std::optional<Steering> m_steering;
};

/// Null for a job that brings its own costs and heuristic, or takes the usual ones.
const PlannerType* plannerTypeOf(const SearchJob& job);

/// Gives `search` the costs or the heuristic of the job's planner, which leaves nothing on the device.
void steer(const SearchJob& job, SearchStart& search, Device& device, Allocator& allocator);

} // namespace astarscope
