// The guide's loss. A search compares cells that are near each other, so the differences between their errors
// count for more than the errors do.

#include "core/training/losses/distance.h"

#include "core/base/vectorised.h"
#include "core/device/thread_pool.h"
#include "core/maps/shortest_path.h"
#include "core/networks/encoded_maps.h"
#include "core/training/crops.h"
#include "core/training/losses/loss_plan.h"

#include <cmath>
#include <numeric>

namespace astarscope {
namespace {

constexpr int goalsOfTask = 4;
constexpr float weightOfErrors = 0.1F; ///< Against 1 for each of the three kinds of pair.

/// A value for each cell.
struct Errors {
    std::vector<float> values;
    std::vector<float> counts; ///< 1 where there is a path to the goal, and otherwise 0.
    std::vector<float> slopes; ///< The loss's derivative so far.
};

/// It grows like the error at first and then like its root, so that a few large ones do not drown the rest.
struct Penalty {
    ASTARSCOPE_SHARED explicit Penalty(float error)
        : root(std::sqrt(1 + std::abs(error))),
          value(2 * (root - 1)),
          slope((error > 0   ? 1.0F
                 : error < 0 ? -1.0F
                             : 0.0F) /
                root)
    {
    }

    float root;
    float value;
    float slope;
};

/// Compares each cell's error with that of the cell at `offset`, which comes later in reading order.
ASTARSCOPE_VECTORISED double addPairs(Errors& errors, GridSize size, Point offset)
{
    const int first = std::max(0, -offset.x);
    const int count = size.width - std::abs(offset.x);
    const int shift = size.indexOf(offset);
    std::vector<float> slopes(std::max(count, 0));
    std::vector<float> sums(slopes.size()); // One for each column, so that any vector width adds alike.
    for (int y = 0; count > 0 && y + offset.y < size.height; ++y) {
        const std::int32_t row = size.indexOf({first, y});
        const float* const values = &errors.values[row];
        const float* const counts = &errors.counts[row];
        for (int x = 0; x < count; ++x) {
            const Penalty penalty(values[x] - values[x + shift]);
            sums[x] += counts[x] * counts[x + shift] * penalty.value;
            slopes[x] = counts[x] * counts[x + shift] * penalty.slope;
        }
        for (int x = 0; x < count; ++x)
            errors.slopes[row + x] += slopes[x];
        for (int x = 0; x < count; ++x)
            errors.slopes[row + x + shift] -= slopes[x];
    }
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

Point drawOffset(int reach, Random& random)
{
    const int down = random.between(0, reach);
    return {random.between(down == 0 ? 1 : -reach, reach), down};
}

double validationLoss(const Steering& steering, const Task& task)
{
    Random random(0);
    return steering.coarseMap
               ? distanceLoss(*steering.coarseMap, task.example->grid(), task.ends.goal, random)
               : 0;
}

/// A search only for the record, so that the epoch's hardest can be watched.
void showSearches(const LossChunk& chunk, const EncodedMaps& encoded)
{
    const SearchSite& site = chunk.site;
    PlacedProblems placed(site, chunk.tasks, chunk.passable, nullptr);
    const std::size_t cells = placed.problems.size.cells();
    std::vector<float> heuristics(chunk.tasks.size() * cells);
    for (std::size_t index = 0; index < encoded.maps().size(); ++index) {
        const auto [start, goal] = chunk.tasks[index].ends;
        const GuidedMap& guided = encoded.maps()[index];
        guided.writeHeuristic(guided.searchFrom(goal, start), goal, guideWeight(guided.graph().size()),
                              &heuristics[index * cells]);
    }
    const auto placedHeuristics = toDevice(site.device(), site.allocator(), heuristics, Owner::Maps);
    placed.problems.heuristic = placedHeuristics.data();
    SearchOptions options = chunk.settings.searchFor(placed.problems.size);
    options.saveForBackward = false;
    Search search(site.device(), site.allocator(), placed.problems, options);
    chunk.finish(search, heuristics);
}

LossGradient differentiate(const LossChunk& chunk)
{
    Device& device = chunk.site.jobDevice();
    const GridSize size = chunk.tasks.front().example->grid().size;
    const EncodedMaps encoded(device, chunk.pass, size, passableOf(chunk.tasks), chunk.settings.search.moves);
    showSearches(chunk, encoded);

    const std::size_t blocks = blocksOf(size).cells();
    Buffer<float> byEdges(chunk.site.jobAllocator(), chunk.tasks.size() * blocks * edgesOfBlock,
                          Owner::Activations);
    Buffer<float> byRamps(chunk.site.jobAllocator(), chunk.tasks.size() * blocks * rampsOfBlock,
                          Owner::Activations);
    std::vector<double> losses(chunk.tasks.size());
    const auto addTask = [&](std::size_t index, GuideOutputs<float> by) {
        std::fill_n(by.edges, blocks * edgesOfBlock, 0.0F);
        std::fill_n(by.ramps, blocks * rampsOfBlock, 0.0F);
        const OccupancyMap& map = chunk.tasks[index].example->grid();
        Random random(chunk.tasks[index].seed);
        for (int goal = 0; goal < goalsOfTask; ++goal)
            losses[index] += distanceLoss(encoded.maps()[index], map, drawFreeCell(map, random), random, by,
                                          1.0F / goalsOfTask) /
                             goalsOfTask;
    };
    fillOnHost(device, byEdges, [&](float* edges) {
        fillOnHost(device, byRamps, [&](float* ramps) {
            chunk.site.hostThreads().forEach(static_cast<int>(losses.size()), [&](std::size_t index) {
                addTask(index,
                        {edges + index * blocks * edgesOfBlock, ramps + index * blocks * rampsOfBlock});
            });
        });
    });
    LossGradient result{.loss = std::accumulate(losses.begin(), losses.end(), 0.0) /
                                static_cast<double>(losses.size())};
    result.byOutputs.push_back(std::move(byEdges));
    result.byOutputs.push_back(std::move(byRamps));
    return result;
}

} // namespace

double distanceLoss(const GuidedMap& guided, const OccupancyMap& map, Point goal, Random& random,
                    std::optional<GuideOutputs<float>> by, float weight)
{
    const Moves moves = guided.graph().moves();
    const DistanceField truth(map, goal, moves, guideDiagonal(moves));
    const GraphDistances coarse = guided.searchFrom(goal);
    const std::vector<float> zeros(map.cells.size());
    Errors errors{zeros, zeros, zeros};
    guided.writeHeuristic(coarse, goal, 1, errors.values.data());

    double sum = 0;
    double reached = 0;
    for (std::size_t cell = 0; cell < zeros.size(); ++cell) {
        const auto distance = static_cast<float>(truth.distances()[cell]);
        errors.values[cell] = std::isinf(distance) ? 0 : errors.values[cell] - distance;
        if (std::isinf(distance))
            continue;
        const Penalty penalty(errors.values[cell]);
        sum += weightOfErrors * penalty.value;
        errors.slopes[cell] = weightOfErrors * penalty.slope;
        errors.counts[cell] = 1;
        ++reached;
    }
    for (const int reach : {1, 4, 16})
        sum += addPairs(errors, map.size, drawOffset(reach, random));

    // A goal in a small pocket should not count as much as one that the whole map can reach.
    const double cells = std::max(reached, map.size.cells() / 4.0);
    if (by) {
        for (float& slope : errors.slopes)
            slope *= weight / static_cast<float>(cells);
        guided.addGradient(coarse, goal, errors.slopes.data(), *by);
    }
    return sum / cells;
}

template <>
LossPlan planOf<LossKind::Distance>()
{
    return {differentiate, {.lossOfSearch = nullptr, .lossOfMap = validationLoss}, drawCrop};
}

} // namespace astarscope
