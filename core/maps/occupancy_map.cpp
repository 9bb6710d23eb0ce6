#include "core/maps/occupancy_map.h"

#include <algorithm>

namespace astarscope {

std::int64_t OccupancyMap::count(Cell kind) const
{
    return std::count(cells.begin(), cells.end(), kind);
}

std::vector<std::uint8_t> OccupancyMap::passableMask() const
{
    std::vector<std::uint8_t> mask(cells.size());
    std::transform(cells.begin(), cells.end(), mask.begin(),
                   [](Cell cell) { return isPassable(cell) ? 1 : 0; });
    return mask;
}

} // namespace astarscope
