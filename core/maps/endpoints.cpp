#include "core/maps/endpoints.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/search/validation.h"
#include "core/settings/setting.h"

#include <algorithm>
#include <queue>

namespace astarscope {
namespace {

struct Region {
    std::int64_t cells = 0;
    Endpoints corners;
};

/// Clears a region from `unvisited`. It spreads in four directions, so every kind of move can cross it.
Region floodRegion(GridSize size, std::vector<std::uint8_t>& unvisited, Point seed)
{
    Region region{0, {seed, seed}};
    std::queue<Point> pending({seed});
    unvisited[size.indexOf(seed)] = 0;
    for (; !pending.empty(); pending.pop()) {
        const Point cell = pending.front();
        ++region.cells;
        if (cell.x + cell.y < region.corners.start.x + region.corners.start.y)
            region.corners.start = cell;
        if (cell.x + cell.y >= region.corners.goal.x + region.corners.goal.y)
            region.corners.goal = cell;
        for (const Point next : {Point{cell.x + 1, cell.y}, Point{cell.x - 1, cell.y},
                                 Point{cell.x, cell.y + 1}, Point{cell.x, cell.y - 1}}) {
            if (size.contains(next) && unvisited[size.indexOf(next)] != 0) {
                unvisited[size.indexOf(next)] = 0;
                pending.push(next);
            }
        }
    }
    return region;
}

} // namespace

void requireFreeCell(const OccupancyMap& map)
{
    if (std::ranges::any_of(map.cells, isPassable))
        return;
    throw InputError(concat(
        "no cell of the map is free. ",
        map.count(Cell::Occupied) == 0
            ? concat("All are unknown: try ", optionName("unknown", "free"), ", or ", optionName("threshold"))
            : concat("If its walls and free space are the other way round, use ", optionName("invert"))));
}

Endpoints defaultEndpoints(const OccupancyMap& map)
{
    requireFreeCell(map);
    std::vector<std::uint8_t> unvisited = map.passableMask();
    Region largest;
    for (std::int32_t index = 0; index < map.size.cells(); ++index) {
        if (unvisited[index] == 0)
            continue;
        if (const Region region = floodRegion(map.size, unvisited, map.size.pointAt(index));
            region.cells > largest.cells)
            largest = region;
    }
    return largest.corners;
}

void checkEnd(const OccupancyMap& map, std::string_view end, Point point, SwapHint hint)
{
    if (map.isPassableAt(point))
        return;
    std::string cause = map.size.contains(point) && map[point] == Cell::Unknown
                            ? concat("the ", end, " ", point, " is in unknown space, which counts as a wall")
                            : describeBadEnd(end, point, map.size);
    if (const Point swapped{point.y, point.x}; hint == SwapHint::Yes && map.isPassableAt(swapped))
        cause += concat(". Points are X,Y with the column first; the swapped point ", swapped, " is free");
    throw InputError(cause);
}

void checkEndpoints(const OccupancyMap& map, const Endpoints& endpoints, SwapHint hint)
{
    checkEnd(map, "start", endpoints.start, hint);
    checkEnd(map, "goal", endpoints.goal, hint);
}

} // namespace astarscope
