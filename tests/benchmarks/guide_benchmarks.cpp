#include "core/device/devices.h"
#include "core/formats/model_file.h"
#include "core/maps/endpoints.h"
#include "core/maps/generator.h"
#include "core/memory/caching_allocator.h"
#include "core/memory/size_rules.h"
#include "core/planners/planner_type.h"
#include "core/planners/solving/solver.h"
#include "tests/benchmarks/benchmarks.h"

namespace astarscope::bench {
namespace {

/// The mean seconds of `eval`'s own problems, one at a time on one core, over rooms, a maze and traps.
std::vector<Row> compareQueries(GridSize size, int starts)
{
    const std::unique_ptr<Device> cpu = openCpu(1);
    CachingAllocator allocator(*cpu, 2 * gibibyte);
    const SearchSite site(*cpu, allocator);
    Solver solver(site, Moves::Moore, Splitter(1));
    const Encoder guide(*cpu, allocator, readModel(ASTARSCOPE_SOURCE_DIR "/resources/guide.safetensors"));

    std::vector<Row> rows{{"a query, the mean of three kinds of map", 0, 0, "plain A*"}};
    Row encoding{"encoding a map, once"};
    constexpr std::array kinds{MapKind::Rooms, MapKind::Maze, MapKind::Traps};
    for (const MapKind kind : kinds) {
        Example example{.map = generateMap(kind, size, 3)};
        example.goal = defaultEndpoints(example.map).goal;
        Random random(0);
        const std::vector<Task> tasks = drawEvaluationTasks(example, Moves::Moore, starts, random);
        const auto secondsOf = [&](const Planner& planner, double Answer::*part) {
            return medianOf([&] {
                double sum = 0;
                for (const Answer& answer : solver.solve(tasks, planner, [](double) { return true; }))
                    sum += answer.*part;
                return sum / static_cast<double>(tasks.size());
            });
        };
        rows.push_back({"  " + std::string(nameOf(kind)), secondsOf(plannerOf(guide), &Answer::querySeconds),
                        secondsOf({}, &Answer::querySeconds), "plain A*"});
        rows.front().ours += rows.back().ours / kinds.size();
        rows.front().baseline += rows.back().baseline / kinds.size();
        encoding.ours += secondsOf(plannerOf(guide), &Answer::networkSeconds) / kinds.size();
    }
    rows.push_back(encoding);
    return rows;
}

} // namespace

std::vector<Benchmark> guideBenchmarks()
{
    return {{"The guide on one core, 400x200",
             [] {
                 return compareQueries({400, 200}, 15);
             }},
            {"The guide on one core, 2000x1000", [] {
                 return compareQueries({2000, 1000}, 6);
             }}};
}

} // namespace astarscope::bench
