#include "core/jobs/shortest_lengths.h"

#include "core/memory/buffer.h"

#include <algorithm>

namespace astarscope {

SearchSample firstBatchOf(std::int64_t budget, const OccupancyMap& map, std::span<const Endpoints> problems)
{
    constexpr std::int64_t ampleBytesPerCell = 128;
    constexpr std::int64_t mostCells = 8'000'000;
    constexpr std::int64_t largestBatch = 256;
    const std::size_t batch = std::clamp<std::int64_t>(
        std::min(budget / ampleBytesPerCell, mostCells) / map.size.cells(), 1, largestBatch);

    const std::vector<std::uint8_t> mask = map.passableMask();
    SearchSample sample{.size = map.size, .options = {.moves = Moves::Octile}};
    for (const Endpoints& ends : problems.first(std::min(batch, problems.size()))) {
        sample.endpoints.push_back(ends);
        sample.passable.insert(sample.passable.end(), mask.begin(), mask.end());
    }
    return sample;
}

std::vector<std::optional<double>> shortestLengths(const SearchSite& site, std::int64_t budget,
                                                   const OccupancyMap& map,
                                                   std::span<const Endpoints> problems,
                                                   const std::function<void(std::int64_t)>& onBatch)
{
    const SearchSample first = firstBatchOf(budget, map, problems);
    const std::size_t batch = first.endpoints.size();
    const auto passable = toDevice(site.device(), site.allocator(), first.passable, Owner::Maps);

    std::vector<std::optional<double>> lengths;
    while (!problems.empty()) {
        const std::span<const Endpoints> some = problems.first(std::min(batch, problems.size()));
        problems = problems.subspan(some.size());
        Search search(site.device(), site.allocator(),
                      {map.size, {some.begin(), some.end()}, passable.data()}, first.options);
        search.finish();
        for (int index = 0; index < std::ssize(some); ++index) {
            lengths.emplace_back();
            if (search.status(index) == SearchStatus::Found)
                lengths.back() = pathLength(search.trace(index).pathAtStep(search.steps(index), map.size));
        }
        if (onBatch)
            onBatch(std::ssize(some));
    }
    return lengths;
}

} // namespace astarscope
