#include "core/jobs/steered_search.h"

namespace astarscope {

std::optional<Steering> SteeringCache::find(const SearchJob& job) const
{
    const std::scoped_lock lock(m_mutex);
    return job.model == m_model && job.search.options.moves == m_moves && job.search.map == m_map
               ? m_steering
               : std::nullopt;
}

void SteeringCache::keep(const SearchJob& job, Steering steering)
{
    const std::scoped_lock lock(m_mutex);
    m_model = job.model;
    m_map = job.search.map;
    m_moves = job.search.options.moves;
    m_steering = std::move(steering);
}

const PlannerType* plannerTypeOf(const SearchJob& job)
{
    if (job.model)
        return &plannerTypeOf(job.model->architecture());
    return job.planner && job.planner->onMap ? job.planner : nullptr;
}

void steer(const SearchJob& job, SearchStart& search, Device& device, Allocator& allocator)
{
    const SearchSite site(device, allocator);
    std::optional<Encoder> encoder;
    std::optional<Steering> steering = job.cache ? job.cache->find(job) : std::nullopt;
    if (!steering) {
        allocator.markStep(Phase::EncoderForward, 0);
        steering =
            plannerTypeOf(job)->onMap({site, search.map, search.options.moves, job.cache != nullptr},
                                      job.model ? &encoder.emplace(device, allocator, *job.model) : nullptr);
        if (job.cache && job.model && !steering->costs) // Costs need the network for every start and goal.
            job.cache->keep(job, *steering);
    }

    const Example example{.sharedMap = {std::shared_ptr<void>(), &search.map}};
    const Task task{&example, search.endpoints};
    Answer answer;
    const Query query{site, {&task, 1}, {&answer, 1}, &search};
    if (steering->costs) {
        const auto passable = toDevice(device, allocator, search.map.passableMask(), Owner::Maps);
        search.cost = toHost(device, steering->costs(query, passable.data()).get(), passable.size());
    }
    if (steering->heuristics) {
        search.heuristic.resize(search.map.cells.size());
        steering->heuristics(query, search.heuristic.data());
    }
}

} // namespace astarscope
