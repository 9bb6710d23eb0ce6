#include "core/jobs/search_job.h"

#include "core/base/text.h"
#include "core/device/device_error.h"
#include "core/jobs/encoder_forecast.h"
#include "core/jobs/job_maps.h"
#include "core/jobs/job_recorder.h"
#include "core/jobs/oom_advice.h"
#include "core/jobs/steered_search.h"
#include "core/maps/demonstration.h"
#include "core/maps/endpoints.h"
#include "core/maps/shortest_path.h"
#include "core/memory/buffer.h"
#include "core/planners/guide/guided_map.h"
#include "core/planners/model_input.h"
#include "core/search/backward_pass.h"
#include "core/search/validation.h"

#include <algorithm>
#include <cmath>

namespace astarscope {
namespace {

/// What a job holds on the device.
struct DeviceState : JobMaps {
    std::optional<Search> search;
    SavedSearch saved;
    std::optional<BackwardPass> backward;
};

class SearchRunner {
public:
    SearchRunner(const SearchJob& job, Device& device, CachingAllocator& allocator, const RecordSink& sink,
                 std::stop_token stop)
        : m_job(job),
          m_setup(job.search),
          m_device(device),
          m_stop(std::move(stop)),
          m_allocator(allocator),
          m_recorder(sink, device, m_allocator)
    {
        m_setup.options.saveForBackward = hasBackward();
        m_setup.encoderBytes = 0; // It may come from a recorded run, along with its costs.
        std::ranges::replace(m_setup.heuristic, unreached, noEstimate); // JSON has no infinity.
        if (m_setup.cost.empty() && !job.model)
            m_setup.cost = m_setup.map.costs;
    }

    SearchResult run() &&
    {
        m_recorder.add(runStartOf(m_device, m_allocator));
        try {
            m_result.outcome = computeWithinBudget();
        } catch (const DeviceError& error) {
            end(Outcome::DeviceFailure, error.what());
            throw;
        } catch (const InputError& error) { // The model does not suit the map.
            end(Outcome::Failed, error.what());
            throw;
        }
        end(m_result.outcome, {});
        m_result.search = std::move(m_setup);
        return std::move(m_result);
    }

private:
    bool hasBackward() const { return m_setup.loss != Loss::None; }

    void steerByPlanner()
    {
        if (m_job.model && !(m_job.cache && m_job.cache->find(m_job)))
            m_setup.encoderBytes =
                encoderReserve(m_job.model, m_setup.map.size, m_device, m_allocator.budget());
        steer(m_job, m_setup, m_device, m_allocator);
        checkCosts(m_setup.cost, m_setup.map.size);
        m_allocator.emptyCache();
        m_allocator.markStep(Phase::Setup, 0);
    }

    /// The search's record holds its costs, so it waits for the encoder, however that ends.
    void findCostsAndAnnounce()
    {
        const auto announce = [&] {
            m_recorder.addFirst(m_setup);
            m_recorder.flush();
        };
        try {
            if (plannerTypeOf(m_job))
                steerByPlanner();
        } catch (const Error&) {
            announce();
            throw;
        }
        announce();
    }

    Outcome computeWithinBudget()
    {
        try {
            findCostsAndAnnounce();
            setUp();
            return runForward() && (!hasBackward() || runBackward()) ? Outcome::Done : Outcome::Cancelled;
        } catch (const OutOfMemory& error) {
            if (m_state->search)
                collectSteps();
            m_result.oom = oomEventWithAdvice(error, m_setup, m_allocator, m_device.info().memory);
            m_recorder.sampleDevice();
            m_recorder.add(*m_result.oom);
            return Outcome::OutOfMemory;
        }
    }

    /// What the history is trained towards: 1 on the path's cells, except its goal.
    std::vector<std::uint8_t> findTarget() const
    {
        const OccupancyMap& map = m_setup.map;
        const std::vector<std::int32_t> cells =
            m_setup.demonstration.empty()
                ? cellsOf(shortestPath(map, m_setup.endpoints, m_setup.options.moves, m_stop), map.size)
                : m_setup.demonstration;
        std::vector<std::uint8_t> target(map.cells.size());
        for (const std::int32_t cell : cells)
            target[cell] = cell == map.size.indexOf(m_setup.endpoints.goal) ? 0 : 1;
        return target;
    }

    void setUp()
    {
        const std::vector<std::uint8_t> passable = m_setup.map.passableMask();
        std::vector<std::uint8_t> target;
        if (m_setup.loss == Loss::L1)
            target = findTarget();

        timed([&] {
            DeviceState& state = *m_state;
            state.allocate(m_allocator, shapeOf(m_setup));
            m_device.upload(state.passable.data(), passable.data(), state.passable.bytes());
            m_device.upload(state.cost.data(), m_setup.cost.data(), state.cost.bytes());
            m_device.upload(state.heuristic.data(), m_setup.heuristic.data(), state.heuristic.bytes());
            m_device.upload(state.target.data(), target.data(), state.target.bytes());
            if (m_setup.loss == Loss::Upstream)
                m_device.upload(state.upstream.data(), m_job.upstream.data(), state.upstream.bytes());
            state.search.emplace(m_device, m_allocator,
                                 Problems{m_setup.map.size,
                                          {m_setup.endpoints},
                                          state.passable.data(),
                                          state.cost.data(),
                                          state.heuristic.data()},
                                 m_setup.options);
        });
        m_recorder.sampleDevice();
    }

    bool runForward()
    {
        Search& search = *m_state->search;
        if (!inSlices([&](std::int32_t steps) { return search.advance(steps); }, [&] { collectSteps(); }))
            return false;
        timed([&] {
            search.writeHistories(m_state->history.data());
            search.writePaths(m_state->path.data());
            m_device.synchronize();
        });
        m_result.status = search.status(0);
        m_result.history = toHost(m_device, m_state->history);
        m_result.pathMask = toHost(m_device, m_state->path);
        if (m_result.status == SearchStatus::Found)
            m_result.path = m_result.trace.pathAtStep(m_result.trace.steps(), m_setup.map.size);
        m_recorder.sampleDevice();
        m_recorder.add(SearchEnd{m_result.status});
        return true;
    }

    bool runBackward()
    {
        DeviceState& state = *m_state;
        awaitAllowedSteps(); // Setting the pass up counts towards its first step.
        timed([&] {
            m_allocator.markStep(Phase::Backward, 0);
            state.saved = std::move(*state.search).save();
            state.search.reset();
            if (m_setup.loss == Loss::L1) {
                m_result.loss = l1Loss(m_device, m_allocator, state.history.data(), state.target.data(),
                                       state.history.size(), state.upstream.data());
            }
            state.backward.emplace(state.saved, state.upstream.data(), state.gradient.data());
        });
        const auto advance = [&](std::int32_t steps) {
            const bool isFinished = state.backward->advance(steps);
            m_device.synchronize(); // Or a GPU's slices would look short, and grow without bound.
            return isFinished;
        };
        if (!inSlices(advance, [&] { m_recorder.add(BackwardProgress{state.backward->steps()}); }))
            return false;
        m_result.gradient = toHost(m_device, state.gradient);
        // JSON has no number for a derivative that overflowed.
        if (m_recorder.isOn() &&
            std::ranges::all_of(m_result.gradient, [](float value) { return std::isfinite(value); }))
            m_recorder.add(SearchGradient{m_result.gradient});
        return true;
    }

    /// Advances a pass in slices of a few milliseconds, reporting after each. False if it was stopped.
    template <class Advance, class Report>
    bool inSlices(Advance advance, Report report)
    {
        constexpr double sliceSeconds = 0.005;
        constexpr std::int32_t mostSteps = 1 << 20;
        std::int32_t steps = m_setup.options.engine == Engine::Dense ? 1 : 4096;
        for (bool isFinished = false; !isFinished;) {
            const std::int32_t allowed = awaitAllowedSteps();
            if (m_stop.stop_requested())
                return false;
            const bool reachesHold = allowed <= steps;
            if (timed([&] { isFinished = advance(std::min(steps, allowed)); }) < sliceSeconds && !reachesHold)
                steps = std::min(2 * steps, mostSteps);
            report();
            reachesHold ? m_recorder.sampleDevice() : m_recorder.sampleDeviceIfDue();
            m_recorder.flush();
        }
        return true;
    }

    std::int32_t awaitAllowedSteps()
    {
        if (!m_job.pace)
            return std::numeric_limits<std::int32_t>::max();
        const std::int32_t reached =
            m_result.trace.steps() + (m_state->backward ? m_state->backward->steps() : 0);
        if (reached >= m_allowedPosition) {
            m_recorder.flush();
            m_allowedPosition = std::max(m_job.pace(reached), reached);
        }
        return m_allowedPosition - reached;
    }

    template <class Work>
    double timed(Work work)
    {
        const Stopwatch stopwatch;
        try {
            work();
        } catch (const OutOfMemory&) {
            m_result.seconds += stopwatch.seconds();
            throw;
        }
        const double seconds = stopwatch.seconds();
        m_result.seconds += seconds;
        return seconds;
    }

    void collectSteps()
    {
        SearchSteps steps{m_result.trace.steps(), m_state->search->trace(0, m_result.trace.steps())};
        m_result.trace.append(steps.trace);
        if (steps.trace.steps() > 0)
            m_recorder.add(std::move(steps));
    }

    void end(Outcome outcome, const std::string& message)
    {
        m_allocator.markStep(Phase::Cleanup, 0);
        m_state.reset();
        m_result.memory = m_allocator.stats();
        m_recorder.add(RunEnd{outcome, message, m_result.seconds});
        m_recorder.flush();
    }

    const SearchJob& m_job;
    SearchStart m_setup;
    Device& m_device;
    std::stop_token m_stop;
    std::int32_t m_allowedPosition = 0;
    SearchResult m_result;
    CachingAllocator& m_allocator;
    JobRecorder m_recorder;
    std::unique_ptr<DeviceState> m_state = std::make_unique<DeviceState>();
};

void checkOnePerCell(const std::vector<float>& values, GridSize size, std::string_view what)
{
    if (std::cmp_not_equal(values.size(), size.cells()))
        throw InputError(
            concat("the ", what, " has ", counted(std::ssize(values), "value"), " for a map of ", size));
}

} // namespace

void checkSearchJob(const SearchJob& job)
{
    const SearchStart& search = job.search;
    checkOptions(search.options);
    checkEndpoints(search.map, search.endpoints);
    search.map.check();
    checkCosts(search.map.costs, search.map.size);
    checkCells(search.demonstration, search.map.size);
    if (!search.cost.empty()) {
        checkOnePerCell(search.cost, search.map.size, "cost map");
        checkCosts(search.cost, search.map.size);
    }
    if (!search.heuristic.empty()) {
        checkOnePerCell(search.heuristic, search.map.size, "heuristic");
        checkHeuristic(search.heuristic, search.map.size);
    }
    if (job.model)
        checkInput(job.model->architecture(), search.map, search.mapName);
    if (job.model && plannerTypeOf(job)->gives == PlannerType::Gives::Heuristic && !search.cost.empty())
        throw InputError("a guide knows only walls, and cannot plan on a map whose cells have costs");
    if (search.loss == Loss::Upstream)
        checkOnePerCell(job.upstream, search.map.size, "upstream gradient");
}

SearchResult runSearchJob(const SearchJob& job, Device& device, CachingAllocator& allocator,
                          const RecordSink& sink, const std::stop_token& stop)
{
    checkSearchJob(job);
    return SearchRunner(job, device, allocator, sink, stop).run();
}

} // namespace astarscope
