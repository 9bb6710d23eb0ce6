#include "app/python/binding/planning/evaluation.h"

#include "app/python/binding/choices.h"
#include "core/base/stopwatch.h"
#include "core/device/devices.h"
#include "core/maps/endpoints.h"
#include "core/memory/caching_allocator.h"
#include "core/planners/comparison/comparison_report.h"
#include "core/records/run_writer.h"
#include "core/search/validation.h"
#include "core/storage/input_file.h"
#include "core/storage/output_file.h"

#include <cfloat>

namespace astarscope::python {
namespace {

/// An example for each problem.
struct ProblemSet {
    explicit ProblemSet(const std::vector<MapProblems>& maps)
    {
        for (const MapProblems& each : maps)
            add(each);
    }

    void add(const MapProblems& problems)
    {
        const auto& [encodedName, passable, ends, picture, costs, targets] = problems;
        const std::string name(encodedName.c_str(), encodedName.size());
        const auto map = std::make_shared<OccupancyMap>(mapOf(passable));
        if (picture)
            map->picture = std::make_shared<const Picture>(Picture{gridOf(*picture), valuesOf(*picture)});
        if (costs)
            map->costs = valuesOf(*costs);
        namingFile(name, [&] { checkCosts(map->costs, map->size); });

        const std::size_t number = places.empty() ? 0 : places.back().first + 1;
        for (std::size_t index = 0; index < ends.shape(0); ++index) {
            const Endpoints both{{ends(index, 0, 0), ends(index, 0, 1)},
                                 {ends(index, 1, 0), ends(index, 1, 1)}};
            namingFile(name, [&] { checkEndpoints(*map, both); });
            Example& example = examples->emplace_back(
                Example{.name = name, .goal = both.goal, .start = both.start, .sharedMap = map});
            for (std::int32_t cell = 0; targets && cell < map->size.cells(); ++cell) {
                if (targets->data()[index * map->cells.size() + cell])
                    example.demonstration.push_back(cell);
            }
            places.emplace_back(number, index);
        }
        mostCells = std::max(mostCells, map->size.cells());
    }

    std::size_t numberOf(const Task& task) const { return task.example - examples->data(); }

    std::shared_ptr<std::vector<Example>> examples = std::make_shared<std::vector<Example>>();
    std::vector<std::pair<std::size_t, std::size_t>> places; ///< Of each: its map, and its place on that.
    std::int32_t mostCells = 1;
};

/// It has no memory records, since the planner's memory is not the engine's.
void writeRun(const std::filesystem::path& path, const SearchStart& start, const SearchSite& site, bool force)
{
    Device& device = site.device();
    const std::vector<std::uint8_t> passable = start.map.passableMask();
    const auto valuesIfAny = [](const std::vector<float>& values) {
        return values.empty() ? nullptr : values.data();
    };
    const Stopwatch stopwatch;
    Search search(device, site.allocator(),
                  {start.map.size,
                   {start.endpoints},
                   passable.data(),
                   valuesIfAny(start.cost),
                   valuesIfAny(start.heuristic)},
                  start.options);
    search.finish();

    const std::int64_t available = device.memory().available;
    const std::vector<Record> records{
        RunStart{device.info().id, device.info().name, device.info().memory, available, available}, start,
        SearchSteps{0, search.trace(0)}, SearchEnd{search.status(0)}, RunEnd{.seconds = stopwatch.seconds()}};
    createFolder(path.parent_path());
    RunWriter(path, 0, force).append(records);
}

/// Asks Python for its values, and keeps those of the problems that are to be recorded.
class Questioner {
public:
    Questioner(const OwnPlanner& planner, const ProblemSet& problems, Moves moves, std::size_t mostRecords)
        : m_planner(planner), m_problems(problems)
    {
        const std::vector<Example>& examples = *problems.examples;
        const std::size_t count = std::min(mostRecords, examples.size());
        for (std::size_t index = 0; index < count; ++index) {
            const Example& example = examples[index * examples.size() / count];
            records[&example - examples.data()] = {.mapName = example.name,
                                                   .map = example.grid(),
                                                   .endpoints = {example.start.value(), example.goal},
                                                   .options = {.moves = moves, .gRatio = planner.gRatio},
                                                   .demonstration = example.demonstration};
        }
    }

    Steering steering()
    {
        if (!m_planner.givesHeuristic)
            return {.costs = [this](const Query& query, const std::uint8_t* /*passable*/) {
                const auto costs = std::make_shared<const std::vector<float>>(ask(query));
                return std::shared_ptr<const float>(costs, costs->data());
            }};
        return {.heuristics = [this](const Query& query, float* estimates) {
            const Stopwatch stopwatch;
            std::ranges::copy(ask(query), estimates);
            for (Answer& answer : query.answers)
                answer.networkSeconds = stopwatch.seconds() / static_cast<double>(query.answers.size());
        }};
    }

    std::map<std::size_t, SearchStart> records; ///< By the problems' numbers.

private:
    std::vector<float> ask(const Query& query)
    {
        const std::size_t first = m_problems.numberOf(query.tasks.front());
        const auto [map, place] = m_problems.places[first];
        std::vector<float> values = valuesOf(m_planner.ask(map, place, query.tasks.size()));
        const GridSize size = query.tasks.front().example->grid().size;
        if (m_planner.givesHeuristic)
            std::ranges::replace(values, INFINITY, FLT_MAX); // JSON has no infinity.
        for (std::size_t index = 0; index < query.tasks.size(); ++index) {
            const std::span own = std::span(values).subspan(index * size.cells(), size.cells());
            m_planner.givesHeuristic ? checkHeuristic(own, size) : checkCosts(own, size);
            if (const auto record = records.find(first + index); record != records.end())
                (m_planner.givesHeuristic ? record->second.heuristic : record->second.cost)
                    .assign(own.begin(), own.end());
        }
        return values;
    }

    const OwnPlanner& m_planner;
    const ProblemSet& m_problems;
};

void raiseIfInterrupted(double /*share*/)
{
    if (PyErr_CheckSignals() != 0)
        throw nanobind::python_error();
}

} // namespace

std::string evaluate(const OwnPlanner& planner, const std::vector<MapProblems>& maps, std::string_view moves,
                     const EvaluationFiles& files)
{
    checkOptions({.gRatio = planner.gRatio});
    const ProblemSet problems(maps);
    Comparison result{
        .examples = problems.examples,
        .moves = choiceNamed<Moves>("moves", moves),
        .planners = {{.name = planner.name, .kind = PlannerKind::Model, .gRatio = planner.gRatio}, {"A*"}}};
    result.rename({});
    std::optional<OutputFile> rows;
    if (files.rows && !files.force)
        checkRowsMayReplace(*files.rows);
    if (files.rows)
        rows.emplace(*files.rows);

    constexpr int cellsInABatch = 320'000;
    const std::unique_ptr<Device> cpu = openCpu();
    CachingAllocator allocator(*cpu, defaultBudget(*cpu));
    const SearchSite site(*cpu, allocator);
    Evaluation evaluation(site, *result.examples,
                          {result.moves, std::max(cellsInABatch / problems.mostCells, 1)});
    Questioner questioner(planner, problems, result.moves, files.runs ? files.mostRuns : 0);
    result.planners.front().answers =
        evaluation.solve({[&](const MapToPlan&) { return questioner.steering(); }, planner.gRatio}).value();
    result.planners.back().answers = evaluation.solve({}, {}, raiseIfInterrupted).value();
    result.tasks = evaluation.tasks();
    result.score();

    if (rows) {
        rows->write(rowsOf(result));
        rows->commit();
    }
    for (const auto& [number, record] : questioner.records) {
        const std::string digits = toText(number);
        writeRun(files.runs.value() / concat("problem_",
                                             std::string(4 - std::min<std::size_t>(digits.size(), 4), '0'),
                                             digits, ".jsonl"),
                 record, site, files.force);
    }
    return toJson(result).oneLine();
}

} // namespace astarscope::python
