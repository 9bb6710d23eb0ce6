#pragma once

#include "core/planners/solving/tasks.h"

namespace astarscope {

/// The map must have a passable cell.
Point drawFreeCell(const OccupancyMap& map, Random& random);

/// A problem on a part of the example's map, flipped at random. What a guide learns is local, and a part
/// teaches that in the same time and memory whatever the map's size. Maps of one size give parts of one size.
Task drawCrop(const Example& example, Moves moves, Random& random);

} // namespace astarscope
