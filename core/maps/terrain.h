#pragma once

#include "core/maps/occupancy_map.h"

namespace astarscope {

/// A landscape of five kinds of ground, with their costs and a picture that has `tile` pixels across each
/// cell. The same arguments give the same on every machine. Throws InputError if the picture is too large.
OccupancyMap paintTerrain(GridSize size, int tile, std::uint64_t seed);

} // namespace astarscope
