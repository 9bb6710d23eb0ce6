#pragma once

#include "core/maps/occupancy_map.h"
#include "core/search/search.h"

#include <stop_token>

namespace astarscope {

/// A path with the least length under `moves`, with both ends, or nothing if there is none or `stop`
/// is requested.
/// The ends must be passable.
std::vector<Point> shortestPath(const OccupancyMap& map, const Endpoints& endpoints, Moves moves,
                                const std::stop_token& stop = {});

/// What a history is trained towards: 1 on the path's cells, except its goal.
std::vector<std::uint8_t> targetOf(std::span<const Point> path, GridSize size);

} // namespace astarscope
