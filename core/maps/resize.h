#pragma once

#include "core/maps/occupancy_map.h"

namespace astarscope {

/// Each new cell takes the least passable of the cells that it covers, so no wall is lost or broken, however
/// thin. The price is that a narrow door may close.
OccupancyMap resized(const OccupancyMap& map, GridSize size);

} // namespace astarscope
