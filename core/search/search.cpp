#include "core/search/search.h"

#include "core/memory/workspace.h"
#include "core/search/footprint.h"
#include "core/search/search_record.h"
#include "core/search/validation.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace astarscope {
namespace {

std::unique_ptr<SearchRecord> makeRecord(Device& device, Allocator& allocator, GridSize size,
                                         std::size_t maps, const float* cost, const float* heuristic,
                                         const SearchOptions& options, const std::optional<SearchLog>& log)
{
    auto record =
        std::make_unique<SearchRecord>(SearchRecord{.device = device,
                                                    .allocator = allocator,
                                                    .kernels = makeSearchKernels(device),
                                                    .options = options,
                                                    .batch = {.rules = Rules(size, options),
                                                              .count = static_cast<std::int32_t>(maps),
                                                              .cost = cost,
                                                              .heuristic = heuristic},
                                                    .maps = std::vector<MapState>(maps)});
    if (!log) {
        const std::size_t steps = maps * SearchLog::mostSteps(size, options);
        record->states = {allocator, maps, Owner::SearchState};
        record->order = {allocator, steps, Owner::SearchState};
        record->relaxed = {allocator, steps, Owner::SearchState};
    }
    record->batch.states = log ? reinterpret_cast<MapState*>(log->states) : record->states.data();
    record->batch.order = log ? log->order : record->order.data();
    record->batch.relaxed = log ? log->relaxed : record->relaxed.data();
    return record;
}

void placeEnds(SearchRecord& record, const std::vector<Endpoints>& endpoints)
{
    for (std::size_t map = 0; map < endpoints.size(); ++map)
        record.maps[map] = {.start = endpoints[map].start, .goal = endpoints[map].goal};
    record.device.upload(record.batch.states, record.maps.data(), record.maps.size() * sizeof(MapState));
}

void readStates(SearchRecord& record)
{
    record.device.download(record.maps.data(), record.batch.states, record.maps.size() * sizeof(MapState));
}

} // namespace

std::size_t SearchLog::stateWords()
{
    static_assert(alignof(MapState) == alignof(std::int32_t));
    return sizeof(MapState) / sizeof(std::int32_t);
}

std::size_t SearchLog::mostSteps(GridSize size, const SearchOptions& options)
{
    return Rules(size, options).mostSteps();
}

struct Search::State {
    std::unique_ptr<SearchRecord> record;
    Buffer<double> g;
    Buffer<std::uint32_t> heapPositions;
    Buffer<OpenEntry> heaps;
    Buffer<Key> keys;

    std::size_t heapCapacity() const { return heaps.size() / record->maps.size(); }

    Frontier frontier() const
    {
        return {g.data(), heaps.data(), heapPositions.data(), static_cast<std::int32_t>(heapCapacity()),
                keys.data()};
    }

    /// The steps of the running map that has taken the fewest, if any is running.
    std::optional<std::int32_t> leastSteps() const
    {
        std::optional<std::int32_t> least;
        for (const MapState& map : record->maps) {
            if (map.status == SearchStatus::Running)
                least = std::min(map.steps, least.value_or(map.steps));
        }
        return least;
    }

    void growHeapsIfFull()
    {
        const std::size_t capacity = heapCapacity();
        const bool isFull = std::any_of(record->maps.begin(), record->maps.end(), [&](const MapState& map) {
            return map.status == SearchStatus::Running && !frontier().hasRoomForStep(map);
        });
        if (!isFull)
            return;
        Buffer<OpenEntry> larger(record->allocator, 2 * heaps.size(), Owner::SearchState);
        for (std::size_t map = 0; map < record->maps.size(); ++map) {
            record->device.copy(larger.data() + 2 * capacity * map, heaps.data() + capacity * map,
                                record->maps[map].openCells * sizeof(OpenEntry));
        }
        heaps = std::move(larger);
    }

    void advanceSparse(std::int32_t untilStep)
    {
        growHeapsIfFull();
        record->kernels->advanceSparse(record->batch, frontier(), untilStep);
    }

    void stepDense() const
    {
        Buffer<float> frame(record->allocator, record->options.saveForBackward ? record->cells() : 0,
                            Owner::SavedSteps);
        Workspace workspace(record->allocator);
        record->kernels->stepDense(record->batch, frontier(), frame.data(), workspace);
        if (record->options.saveForBackward)
            record->frames.push_back(std::move(frame));
    }

    void saveFinalFrameIfIdle() const
    {
        const std::int32_t horizon = record->horizon();
        if (std::none_of(record->maps.begin(), record->maps.end(),
                         [&](const MapState& map) { return map.idleSteps(horizon) > 0; }))
            return;
        Buffer<float> frame(record->allocator, record->cells(), Owner::SavedSteps);
        Workspace workspace(record->allocator);
        record->kernels->weighDense(record->batch, frontier(), frame.data(), workspace);
        record->finalFrame = std::move(frame);
    }
};

SavedSearch::SavedSearch(Device& device, Allocator& allocator, GridSize size, std::size_t maps,
                         const float* cost, const SearchOptions& options, const SearchLog& log,
                         const float* heuristic)
{
    if (options.engine != Engine::Sparse)
        throw std::logic_error("a log does not hold the dense engine's saved steps");
    m_record = makeRecord(device, allocator, size, maps, cost, heuristic, options, log);
    readStates(*m_record);
}

SavedSearch::SavedSearch() = default;
SavedSearch::SavedSearch(SavedSearch&&) noexcept = default;
SavedSearch& SavedSearch::operator=(SavedSearch&&) noexcept = default;
SavedSearch::~SavedSearch() = default;

Search::Search(Device& device, Allocator& allocator, const Problems& problems, const SearchOptions& options,
               const std::optional<SearchLog>& log)
    : m_state(std::make_unique<State>())
{
    checkOptions(options);
    checkProblems(problems);
    allocator.markStep(Phase::Forward, 0);
    const std::size_t maps = problems.endpoints.size();
    m_state->record =
        makeRecord(device, allocator, problems.size, maps, problems.cost, problems.heuristic, options, log);
    placeEnds(*m_state->record, problems.endpoints);

    const SearchRecord& record = *m_state->record;
    m_state->g = {allocator, maps * borderedCells(problems.size), Owner::SearchState};
    if (options.engine == Engine::Dense) {
        m_state->keys = {allocator, record.cells(), Owner::SearchState};
    } else {
        m_state->heapPositions = {allocator, record.cells(), Owner::SearchState};
        m_state->heaps = {allocator, maps * initialHeapCapacity(problems.size), Owner::SearchState};
    }

    record.kernels->prepare(record.batch, m_state->frontier(), problems.passable);
    readStates(*m_state->record);
    checkPreparedMaps(record);
}

Search::Search(Search&&) noexcept = default;
Search& Search::operator=(Search&&) noexcept = default;
Search::~Search() = default;

bool Search::advance(std::int32_t steps)
{
    const SearchRecord& record = *m_state->record;
    std::optional<std::int32_t> least = m_state->leastSteps();
    if (!least)
        return true;
    const std::int32_t untilStep = *least + std::clamp(steps, 0, record.batch.rules.stepLimit - *least);
    for (; least && *least < untilStep; least = m_state->leastSteps()) {
        record.allocator.markStep(Phase::Forward, *least + 1);
        if (record.options.engine == Engine::Dense)
            m_state->stepDense();
        else
            m_state->advanceSparse(untilStep);
        readStates(*m_state->record);
    }
    record.allocator.markStep(Phase::Forward, record.longestSteps());
    return !least;
}

void Search::finish()
{
    advance(std::numeric_limits<std::int32_t>::max());
}

bool Search::isFinished() const
{
    return !m_state->leastSteps();
}

SearchStatus Search::status(int map) const
{
    return m_state->record->maps.at(map).status;
}

std::int32_t Search::steps(int map) const
{
    return m_state->record->maps.at(map).steps;
}

std::int32_t Search::longestSteps() const
{
    return m_state->record->longestSteps();
}

Trace Search::trace(int map, std::int32_t firstStep) const
{
    const SearchRecord& record = *m_state->record;
    firstStep = std::clamp(firstStep, 0, steps(map));
    const std::size_t count = steps(map) - firstStep;
    Trace trace{toHost(record.device, record.batch.stepsOf(record.batch.order, map) + firstStep, count),
                toHost(record.device, record.batch.stepsOf(record.batch.relaxed, map) + firstStep, count)};
    // The goal's neighbours are relaxed only for the horizon's sake; the search itself stops there.
    if (count > 0 && status(map) == SearchStatus::Found)
        trace.relaxed.back() = 0;
    return trace;
}

void Search::writeHistories(std::uint8_t* histories) const
{
    const SearchRecord& record = *m_state->record;
    record.device.fill(histories, 0, record.cells());
    record.kernels->markHistories(record.batch, histories);
}

void Search::writePaths(std::uint8_t* paths) const
{
    const SearchRecord& record = *m_state->record;
    record.device.fill(paths, 0, record.cells());
    record.kernels->markPaths(record.batch, record.longestSteps(), paths);
}

SavedSearch Search::save() &&
{
    const SearchOptions& options = m_state->record->options;
    if (!options.saveForBackward || !isFinished())
        throw std::logic_error("only a finished search with saveForBackward can be saved");
    if (options.engine == Engine::Dense)
        m_state->saveFinalFrameIfIdle();
    SavedSearch saved;
    saved.m_record = std::move(m_state->record);
    m_state.reset();
    return saved;
}

} // namespace astarscope
