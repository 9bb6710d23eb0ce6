#pragma once

#include "core/base/random.h"
#include "core/maps/dataset.h"

#include <span>

namespace astarscope {

enum class Split : std::uint8_t { Test, Validation, Train, All };

constexpr Names<4> enumNames(Split)
{
    return {"test", "validation", "train", "all"};
}

/// Stands for a map's walls, or for its picture, whatever the name and the format of its file.
std::uint64_t fingerprintOf(const OccupancyMap& map);
std::vector<std::uint64_t> fingerprintsOf(std::span<const Example> examples);

/// From the map's largest free region. Throws InputError unless two free cells are connected.
Point drawGoal(const OccupancyMap& map, Random& random);
/// The same, by the map's content alone.
Point goalOf(const OccupancyMap& map);

/// About a tenth each for testing and validation. A map's own content decides where it goes, so no other map
/// does; except that among very few, a split that would be empty takes one.
void splitByContent(std::vector<Example> examples, Dataset& data);

/// Of the rows that share a map, at most `limit` are kept, evenly spread. Throws InputError if there are
/// none.
std::vector<Example> examplesOf(Dataset data, Split split, std::optional<int> limit = std::nullopt);

} // namespace astarscope
