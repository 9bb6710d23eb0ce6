#pragma once

#include "core/maps/occupancy_map.h"
#include "core/search/options.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>

namespace astarscope {

/// A map with a goal, from which problems are drawn.
struct Example {
    static constexpr std::uint8_t noMove = 0xff;

    std::string name;
    OccupancyMap map;
    Point goal;
    std::optional<Point> start; ///< Drawn afresh for each problem if unset.

    std::vector<std::uint8_t> bestMoves; ///< The data's own direction to the goal from each cell, or empty.

    std::shared_ptr<const OccupancyMap> sharedMap; ///< Stands for `map` where many examples have the same.
    /// The cells of the path to imitate, in rising order. Empty for a shortest path.
    std::vector<std::int32_t> demonstration;

    std::optional<std::uint64_t> fingerprint; ///< Of the map as it is stored, if it was read otherwise.

    const OccupancyMap& grid() const { return sharedMap ? *sharedMap : map; }
};

/// The first of those with the most cells. There must be one.
inline const Example& largestOf(const std::vector<Example>& examples)
{
    return *std::ranges::max_element(examples, {},
                                     [](const Example& each) { return each.grid().size.cells(); });
}

struct Dataset {
    std::string name;
    std::vector<Example> train;
    std::vector<Example> validation;
    std::vector<Example> test;
    Moves moves = Moves::Moore; ///< For which its problems were read.
    bool isSplitByName = false;
    std::vector<std::string> skipped;  ///< Each names something that could not be used, and why.
    std::vector<std::string> warnings; ///< About maps that were used all the same.
};

} // namespace astarscope
