#include "core/planners/solving/tasks.h"

#include "core/device/thread_pool.h"
#include "core/maps/shortest_path.h"
#include "core/search/shared/rules.h"

#include <algorithm>

namespace astarscope {
namespace {

constexpr std::array bandEdges{0.55, 0.70, 0.85, 1.0};
constexpr int bands = bandEdges.size() - 1;

/// Empty if the data's moves do not lead to the goal.
std::vector<Point> followBestMoves(const Example& example, Point start)
{
    std::vector<Point> path{start};
    while (path.back() != example.goal) {
        const std::uint8_t move = example.bestMoves[example.grid().size.indexOf(path.back())];
        if (move == Example::noMove || path.size() > example.grid().cells.size())
            return {};
        path.push_back(neighbourOf(path.back(), move));
        if (!example.grid().isPassableAt(path.back()))
            return {};
    }
    return path;
}

Task taskFrom(const Example& example, const DistanceField& field, Moves moves, Point start)
{
    const GridSize size = example.grid().size;
    Task task{&example, {start, example.goal}, example.demonstration, field.distances()[size.indexOf(start)]};
    if (task.target.empty()) {
        std::vector<Point> path = moves == Moves::Moore && !example.bestMoves.empty()
                                      ? followBestMoves(example, start)
                                      : std::vector<Point>();
        for (const Point cell : path.empty() ? field.pathFrom(start) : path)
            task.target.push_back(size.indexOf(cell));
    }
    std::erase(task.target, size.indexOf(example.goal));
    return task;
}

std::vector<double> reachableDistances(const DistanceField& field)
{
    std::vector<double> distances;
    std::ranges::copy_if(field.distances(), std::back_inserter(distances),
                         [](double distance) { return std::isfinite(distance); });
    return distances;
}

/// A cell from `nearest` to `furthest` away; the furthest cell of all if that band is empty.
Point drawStart(const DistanceField& field, GridSize size, double nearest, double furthest, Random& random)
{
    const std::span<const double> distances = field.distances();
    std::vector<std::int32_t> band;
    std::int32_t remotest = -1;
    for (std::int32_t cell = 0; cell < size.cells(); ++cell) {
        if (distances[cell] >= nearest && distances[cell] <= furthest)
            band.push_back(cell);
        if (std::isfinite(distances[cell]) && (remotest < 0 || distances[cell] > distances[remotest]))
            remotest = cell;
    }
    return size.pointAt(band.empty() ? remotest : band[random.between(0, static_cast<int>(band.size()) - 1)]);
}

} // namespace

double trueCostOf(std::span<const Point> path, const OccupancyMap& map, Moves moves)
{
    return pathCost(path, map.size, map.costs, moves) + map.costs[map.size.indexOf(path.back())];
}

std::vector<std::int32_t> wholeTargetOf(const Task& task)
{
    std::vector<std::int32_t> cells = task.target;
    cells.push_back(task.example->grid().size.indexOf(task.ends.goal));
    return cells;
}

Task drawTrainingTask(const Example& example, Moves moves, Random& random)
{
    const DistanceField field(example.grid(), example.goal, moves, example.start);
    if (example.start)
        return taskFrom(example, field, moves, *example.start);

    std::vector<double> distances = reachableDistances(field);
    const auto percentile = [&](double fraction) {
        const auto place =
            distances.begin() + std::lround(fraction * static_cast<double>(distances.size() - 1));
        std::nth_element(distances.begin(), place, distances.end());
        return *place;
    };
    const int band = random.between(0, bands - 1);
    const double nearest = percentile(bandEdges.at(band));
    return taskFrom(
        example, field, moves,
        drawStart(field, example.grid().size, nearest, percentile(bandEdges.at(band + 1)), random));
}

std::vector<Task> drawTrainingTasks(std::span<const Example* const> examples, Moves moves, Random& random,
                                    ThreadPool& threads, DrawTask draw)
{
    const std::uint64_t seed = random.between(0, 1 << 30);
    std::vector<Task> tasks(examples.size());
    threads.forEach(static_cast<int>(tasks.size()), [&](int index) {
        Random own(seed << 32 | index);
        tasks[index] = draw(*examples[index], moves, own);
    });
    return tasks;
}

std::vector<Task> drawEvaluationTasks(const Example& example, Moves moves, int count, Random& random)
{
    const DistanceField field(example.grid(), example.goal, moves, example.start);
    if (example.start) {
        Task task = taskFrom(example, field, moves, *example.start);
        if (const OccupancyMap& map = example.grid();
            !map.costs.empty() && std::isfinite(task.shortestLength))
            task.leastCost = trueCostOf(cheapestPath(map, task.ends, map.costs, moves), map, moves);
        return {task};
    }

    const std::vector<double> distances = reachableDistances(field);
    const double greatest = *std::ranges::max_element(distances);
    std::vector<Task> tasks;
    for (int index = 0; index < count; ++index) {
        const int band = index % bands;
        tasks.push_back(taskFrom(example, field, moves,
                                 drawStart(field, example.grid().size, bandEdges.at(band) * greatest,
                                           bandEdges.at(band + 1) * greatest, random)));
    }
    return tasks;
}

std::vector<std::uint8_t> passableOf(std::span<const Task> tasks)
{
    std::vector<std::uint8_t> passable;
    for (const Task& task : tasks) {
        const std::vector<std::uint8_t> mask = task.example->grid().passableMask();
        passable.insert(passable.end(), mask.begin(), mask.end());
    }
    return passable;
}

std::vector<std::uint8_t> picturesOf(std::span<const Task> tasks)
{
    std::vector<std::uint8_t> pictures;
    for (const Task& task : tasks) {
        if (const auto& picture = task.example->grid().picture)
            pictures.insert(pictures.end(), picture->rgb.begin(), picture->rgb.end());
    }
    return pictures;
}

std::vector<std::uint8_t> targetsOf(std::span<const Task> tasks)
{
    const std::size_t cells = tasks.front().example->grid().cells.size();
    std::vector<std::uint8_t> targets(tasks.size() * cells);
    for (std::size_t index = 0; index < tasks.size(); ++index) {
        for (const std::int32_t cell : tasks[index].target)
            targets[index * cells + cell] = 1;
    }
    return targets;
}

Problems problemsOf(std::span<const Task> tasks, const std::uint8_t* passable, const std::uint8_t* pictures)
{
    Problems problems{.size = tasks.front().example->grid().size, .passable = passable, .pictures = pictures};
    for (const Task& task : tasks)
        problems.endpoints.push_back(task.ends);
    return problems;
}

SearchSample sampleOf(std::span<const Task> tasks, const SearchOptions& options)
{
    Problems problems = problemsOf(tasks, nullptr);
    return {problems.size, std::move(problems.endpoints), passableOf(tasks), options};
}

PlacedProblems::PlacedProblems(const SearchSite& site, std::span<const Task> tasks, const std::uint8_t* walls,
                               const float* costs)
    : problems(problemsOf(tasks, nullptr)),
      passable(site.fetch(walls, tasks.size() * problems.size.cells())),
      cost(site.fetch(costs, tasks.size() * problems.size.cells()))
{
    problems.passable = passable.data;
    problems.cost = cost.data;
}

} // namespace astarscope
