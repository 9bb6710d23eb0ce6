#include "core/maps/split.h"

#include "core/base/digest.h"
#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/maps/endpoints.h"
#include "core/maps/shortest_path.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace astarscope {
namespace {

std::vector<Example> thinned(std::vector<Example> examples, std::int64_t limit)
{
    std::map<const OccupancyMap*, std::pair<std::int64_t, std::int64_t>> rowsAndSeen;
    for (const Example& example : examples)
        ++rowsAndSeen[example.sharedMap.get()].first;
    std::vector<Example> kept;
    for (Example& example : examples) {
        auto& [rows, seen] = rowsAndSeen[example.sharedMap.get()];
        const auto keptOf = [&, rows = rows](std::int64_t count) {
            return (count * limit + rows / 2) / rows;
        };
        if (!example.sharedMap || keptOf(seen + 1) > keptOf(seen))
            kept.push_back(std::move(example));
        ++seen;
    }
    return kept;
}

} // namespace

std::uint64_t fingerprintOf(const OccupancyMap& map)
{
    Digest digest;
    digest.addNumber(map.picture ? map.picture->size.width : map.size.width);
    digest.add<std::uint8_t>(map.picture ? map.picture->rgb : map.passableMask());
    return std::mt19937_64(digest.value())(); // The digest's own high bits are not spread evenly enough.
}

std::vector<std::uint64_t> fingerprintsOf(std::span<const Example> examples)
{
    std::map<const OccupancyMap*, std::uint64_t> known;
    std::vector<std::uint64_t> fingerprints;
    for (const Example& example : examples) {
        const auto [entry, isNew] = known.try_emplace(&example.grid());
        if (isNew)
            entry->second = example.fingerprint ? *example.fingerprint : fingerprintOf(example.grid());
        fingerprints.push_back(entry->second);
    }
    return fingerprints;
}

Point drawGoal(const OccupancyMap& map, Random& random)
{
    const DistanceField region(map, defaultEndpoints(map).start, Moves::Four);
    std::vector<std::int32_t> cells;
    for (std::int32_t cell = 0; cell < map.size.cells(); ++cell) {
        if (std::isfinite(region.distances()[cell]))
            cells.push_back(cell);
    }
    if (cells.size() < 2)
        throw InputError("no two free cells are connected");
    return map.size.pointAt(cells[random.between(0, static_cast<int>(cells.size()) - 1)]);
}

Point goalOf(const OccupancyMap& map)
{
    Random random(fingerprintOf(map));
    return drawGoal(map, random);
}

void splitByContent(std::vector<Example> examples, Dataset& data)
{
    const std::vector<std::uint64_t> fingerprints = fingerprintsOf(examples);
    std::map<std::uint64_t, std::vector<Example>> byMap;
    for (std::size_t index = 0; index < examples.size(); ++index)
        byMap[fingerprints[index]].push_back(std::move(examples[index]));

    // Where a split ends among the maps, which stand in the order of their fingerprints.
    const auto endOf = [&](std::uint64_t tenths, std::int64_t start, std::int64_t laterSplits) {
        const std::int64_t own = std::distance(byMap.begin(), byMap.lower_bound(UINT64_MAX / 10 * tenths));
        return std::max(std::min(own, std::ssize(byMap) - laterSplits), start + 1);
    };
    const std::int64_t testEnd = endOf(1, 0, 2);
    const std::int64_t validationEnd = endOf(2, testEnd, 1);
    for (std::int64_t index = 0; auto& [fingerprint, own] : byMap) {
        std::ranges::move(own, std::back_inserter(index < testEnd         ? data.test
                                                  : index < validationEnd ? data.validation
                                                                          : data.train));
        ++index;
    }
}

std::vector<Example> examplesOf(Dataset data, Split split, std::optional<int> limit)
{
    std::vector<Example> examples;
    for (const auto& [part, own] :
         {std::pair{&data.train, Split::Train}, std::pair{&data.validation, Split::Validation},
          std::pair{&data.test, Split::Test}}) {
        if (split == own || split == Split::All)
            std::ranges::move(*part, std::back_inserter(examples));
    }
    if (examples.empty())
        throw InputError(concat(data.name, " has no usable ",
                                split == Split::Train ? "training" : nameOf(split), " maps"));
    return limit ? thinned(std::move(examples), *limit) : std::move(examples);
}

} // namespace astarscope
