#pragma once

#include "core/search/search.h"

#include <string>

// A demonstration is the set of cells that somebody's path went through, as indices in rising order.

namespace astarscope {

std::vector<std::int32_t> cellsOf(std::span<const Point> path, GridSize size);

/// Throws InputError if one is off the grid.
void checkCells(std::span<const std::int32_t> cells, GridSize size);

/// With straight lines between the points that are not neighbours.
std::vector<Point> joinPoints(std::span<const Point> points, Moves moves);

/// Why the cells are no way from the start to the goal, if they are not. The goal itself may be missing.
std::optional<std::string> flawOfDemonstration(std::span<const std::int32_t> cells, GridSize size,
                                               const Endpoints& ends, Moves moves);

/// As Neural A* has it: the mean squared distance from a cell of one set to the nearest of the other, plus
/// the same the other way.
double chamferDistance(std::span<const std::int32_t> first, std::span<const std::int32_t> second,
                       GridSize size);

} // namespace astarscope
