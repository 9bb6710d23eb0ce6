#include "core/maps/demonstration.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/search/shared/rules.h"

#include <algorithm>
#include <limits>
#include <set>

namespace astarscope {
namespace {

double squaredDistance(Point a, Point b)
{
    const double across = a.x - b.x;
    const double down = a.y - b.y;
    return across * across + down * down;
}

/// Each move is the one that keeps nearest to the line.
void extend(std::vector<Point>& path, Point to, Moves moves)
{
    const Point from = path.back();
    const std::int64_t across = std::abs(to.x - from.x);
    const std::int64_t down = std::abs(to.y - from.y);
    for (std::int64_t x = 0, y = 0; x < across || y < down;) {
        const bool goesAcross = (2 * x + 1) * down < (2 * y + (moves == Moves::Four ? 1 : 2)) * across;
        const bool goesDown = moves == Moves::Four ? !goesAcross : (2 * y + 1) * across < (2 * x + 2) * down;
        x += goesAcross ? 1 : 0;
        y += goesDown ? 1 : 0;
        path.push_back({static_cast<std::int32_t>(from.x + (to.x < from.x ? -x : x)),
                        static_cast<std::int32_t>(from.y + (to.y < from.y ? -y : y))});
    }
}

double meanSquareToNearest(std::span<const std::int32_t> from, std::span<const std::int32_t> to,
                           GridSize size)
{
    std::vector<Point> targets(to.size());
    std::ranges::transform(to, targets.begin(), [&](std::int32_t cell) { return size.pointAt(cell); });
    double sum = 0;
    for (const std::int32_t cell : from) {
        double nearest = std::numeric_limits<double>::infinity();
        for (const Point here = size.pointAt(cell); const Point target : targets)
            nearest = std::min(nearest, squaredDistance(here, target));
        sum += nearest;
    }
    return sum / static_cast<double>(from.size());
}

} // namespace

std::vector<std::int32_t> cellsOf(std::span<const Point> path, GridSize size)
{
    std::set<std::int32_t> cells;
    for (const Point point : path)
        cells.insert(size.indexOf(point));
    return {cells.begin(), cells.end()};
}

void checkCells(std::span<const std::int32_t> cells, GridSize size)
{
    if (std::ranges::any_of(cells, [&](std::int32_t cell) { return cell < 0 || cell >= size.cells(); }))
        throw InputError("the demonstration has a cell that is off the map");
}

std::vector<Point> joinPoints(std::span<const Point> points, Moves moves)
{
    std::vector<Point> path{points.front()};
    for (const Point point : points)
        extend(path, point, moves);
    return path;
}

std::optional<std::string> flawOfDemonstration(std::span<const std::int32_t> cells, GridSize size,
                                               const Endpoints& ends, Moves moves)
{
    std::set<std::int32_t> unseen(cells.begin(), cells.end());
    if (unseen.erase(size.indexOf(ends.start)) == 0)
        return concat("the demonstration does not hold its start, ", ends.start);
    unseen.insert(size.indexOf(ends.goal));
    std::vector<Point> reached{ends.start};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        if (reached[next] == ends.goal)
            return std::nullopt;
        for (int direction = 0; direction < directionCount; ++direction) {
            const Point cell = neighbourOf(reached[next], direction);
            if ((moves != Moves::Four || !isDiagonal(direction)) && size.contains(cell) &&
                unseen.erase(size.indexOf(cell)) > 0)
                reached.push_back(cell);
        }
    }
    return concat("the demonstration breaks off at ", reached.back(), ", and does not reach its goal, ",
                  ends.goal, moves == Moves::Four ? ", by moves in four directions" : "");
}

double chamferDistance(std::span<const std::int32_t> first, std::span<const std::int32_t> second,
                       GridSize size)
{
    return meanSquareToNearest(first, second, size) + meanSquareToNearest(second, first, size);
}

} // namespace astarscope
