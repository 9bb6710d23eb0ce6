#pragma once

#include "core/memory/caching_allocator.h"
#include "core/records/records.h"

#include <optional>
#include <stop_token>

namespace astarscope {

class SteeringCache;
class Model;
struct PlannerType;

/// One search on one map, with a backward pass if it has a loss.
struct SearchJob {
    SearchStart search;
    std::vector<float> upstream; ///< One value for each cell, for Loss::Upstream.

    /// If set, the job asks it how far it may go, and asks again once it has reached that position. Backward
    /// steps count on from the forward ones. The sink has heard of everything by then, so waiting here holds
    /// the job on its device just as its records show it.
    std::function<std::int32_t(std::int32_t reached)> pace;

    /// If set, the job first finds its costs or its heuristic with this. It does so within its budget, and
    /// then empties the allocator's cache.
    std::shared_ptr<const Model> model;
    std::shared_ptr<SteeringCache> cache; ///< May spare the model its network.
    const PlannerType* planner = nullptr; ///< Likewise, for one that has no model.
};

struct SearchResult {
    Outcome outcome = Outcome::Done;
    SearchStatus status = SearchStatus::Running;
    Trace trace;
    std::vector<Point> path; ///< Empty unless the goal was found.

    // One value for each cell. They are empty if the job did not get that far.
    std::vector<std::uint8_t> history;
    std::vector<std::uint8_t> pathMask;
    std::vector<float> gradient;

    std::optional<double> loss; ///< For Loss::L1.
    std::optional<OomEvent> oom;
    MemoryStats memory; ///< After the job has freed its buffers.

    /// On the device, from the first allocation to the end of the backward pass. It leaves out finding the
    /// target path, the sink, and copying the results back.
    double seconds = 0;

    SearchStart search; ///< As it was run, with the costs or the heuristic that its planner gave it.
};

/// Throws the InputError that running the job would, without doing any work.
void checkSearchJob(const SearchJob& job);

/// `allocator` serves `device`, and must be new. Running out of memory and being stopped are outcomes, not
/// errors. A DeviceError is passed on, after the sink has had a RunEnd that names it.
SearchResult runSearchJob(const SearchJob& job, Device& device, CachingAllocator& allocator,
                          const RecordSink& sink = {}, const std::stop_token& stop = {});

} // namespace astarscope
