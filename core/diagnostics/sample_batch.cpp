#include "core/diagnostics/sample_batch.h"

#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/maps/endpoints.h"
#include "core/memory/buffer.h"
#include "core/search/backward_pass.h"

namespace astarscope {

HostBatch sampleBatch(MapKind kind, GridSize size, int maps, double largestCost, std::uint64_t seed)
{
    HostBatch batch{.size = size};
    Random random(seed);
    for (int index = 0; index < maps; ++index) {
        const OccupancyMap map = generateMap(kind, size, seed + index);
        batch.endpoints.push_back(defaultEndpoints(map));
        for (const Cell cell : map.cells) {
            batch.passable.push_back(isPassable(cell) ? 1 : 0);
            batch.upstream.push_back(static_cast<float>(2 * random.fraction() - 1));
            if (largestCost > 0)
                batch.cost.push_back(static_cast<float>(largestCost * random.fraction()));
        }
    }
    return batch;
}

std::int64_t Solution::totalSteps() const
{
    std::int64_t steps = 0;
    for (const Trace& trace : traces)
        steps += trace.steps();
    return steps;
}

Solution solve(Device& device, Allocator& allocator, const HostBatch& batch, const SearchOptions& options)
{
    const std::size_t cells = batch.passable.size();
    const auto passable = toDevice(device, allocator, batch.passable, Owner::Maps);
    const auto cost = toDevice(device, allocator, batch.cost, Owner::Maps);
    const auto heuristic = toDevice(device, allocator, batch.heuristic, Owner::Maps);
    const Buffer<std::uint8_t> histories(allocator, cells, Owner::Maps);
    const Buffer<std::uint8_t> paths(allocator, cells, Owner::Maps);

    Solution solution;
    const Stopwatch forward;
    Search search(device, allocator,
                  {batch.size, batch.endpoints, passable.data(), cost.data(), heuristic.data()}, options);
    search.finish();
    search.writeHistories(histories.data());
    search.writePaths(paths.data());
    device.synchronize();
    solution.forwardSeconds = forward.seconds();

    for (int map = 0; std::cmp_less(map, batch.endpoints.size()); ++map) {
        solution.statuses.push_back(search.status(map));
        solution.traces.push_back(search.trace(map));
    }
    solution.histories = toHost(device, histories);
    solution.paths = toHost(device, paths);
    if (!options.saveForBackward)
        return solution;

    const auto upstream = toDevice(device, allocator, batch.upstream, Owner::Maps);
    const Buffer<float> gradient(allocator, cells, Owner::Maps);
    const Stopwatch backward;
    SavedSearch saved = std::move(search).save();
    BackwardPass(saved, upstream.data(), gradient.data()).finish();
    device.synchronize();
    solution.backwardSeconds = backward.seconds();
    solution.gradient = toHost(device, gradient);
    return solution;
}

} // namespace astarscope
