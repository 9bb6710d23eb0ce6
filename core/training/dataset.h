// Public API.
#pragma once

#include "core/maps/occupancy_map.h"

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
    std::optional<Point> start;              ///< Drawn afresh for each problem if unset.
    std::vector<std::uint8_t> demonstration; ///< 1 on the path to imitate; empty for a shortest one.
    std::vector<std::uint8_t> bestMoves; ///< The data's own direction to the goal from each cell, or empty.

    // Where many examples have one map, these may stand for `map` and `demonstration`.
    std::shared_ptr<const OccupancyMap> sharedMap;
    std::vector<std::int32_t> demonstratedCells; ///< In rising order.

    const OccupancyMap& grid() const { return sharedMap ? *sharedMap : map; }
};

struct Dataset {
    std::string name;
    std::vector<Example> train;
    std::vector<Example> validation;
    std::vector<Example> test;
    std::vector<std::string> skipped;  ///< Each names something that could not be used, and why.
    std::vector<std::string> warnings; ///< About maps that were used all the same.
};

} // namespace astarscope
