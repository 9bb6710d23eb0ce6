#include "core/maps/occupancy_map.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <algorithm>

namespace astarscope {

OccupancyMap::OccupancyMap(GridSize gridSize, std::shared_ptr<const Picture> shown)
    : size(gridSize), cells(gridSize.cells(), Cell::Free), picture(std::move(shown))
{
    check();
}

void OccupancyMap::check() const
{
    if (!costs.empty() && costs.size() != cells.size())
        throw InputError("the terrain does not have one cost for each cell");
    if (picture && (picture->size.width != size.width * tile() ||
                    picture->size.height != std::int64_t{size.height} * tile()))
        throw InputError(concat("a picture of ", picture->size, " does not fit a grid of ", size,
                                ": its width and height must be the same whole multiple of the grid's"));
}

bool operator==(const OccupancyMap& a, const OccupancyMap& b)
{
    return a.size == b.size && a.cells == b.cells && a.costs == b.costs &&
           (a.picture == b.picture || (a.picture && b.picture && *a.picture == *b.picture));
}

std::int64_t OccupancyMap::count(Cell kind) const
{
    return std::ranges::count(cells, kind);
}

std::vector<std::uint8_t> OccupancyMap::passableMask() const
{
    std::vector<std::uint8_t> mask(cells.size());
    std::ranges::transform(cells, mask.begin(), [](Cell cell) { return isPassable(cell) ? 1 : 0; });
    return mask;
}

} // namespace astarscope
