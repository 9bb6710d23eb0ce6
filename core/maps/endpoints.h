#pragma once

#include "core/maps/occupancy_map.h"
#include "core/search/search.h"

namespace astarscope {

/// Throws InputError, with the option that may help, if no cell is passable.
void requireFreeCell(const OccupancyMap& map);

/// The cells of the map's largest connected region that are nearest its top left and bottom right corners.
/// Throws InputError if no cell is passable.
Endpoints defaultEndpoints(const OccupancyMap& map);

/// Whether to point out that a bad point would be free as row,column: a common slip in typed points.
enum class SwapHint { Yes, No };

/// Throws InputError if the start or the goal is off the map or not passable.
void checkEndpoints(const OccupancyMap& map, const Endpoints& endpoints, SwapHint hint = SwapHint::Yes);

/// Likewise for one of them, which the message calls `end`.
void checkEnd(const OccupancyMap& map, std::string_view end, Point point, SwapHint hint);

} // namespace astarscope
