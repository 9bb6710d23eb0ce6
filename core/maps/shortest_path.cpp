#include "core/maps/shortest_path.h"

#include "core/search/shared/rules.h"

#include <limits>
#include <queue>

namespace astarscope {
namespace {

bool canMove(const OccupancyMap& map, Point from, int direction, Moves moves)
{
    const Point to = neighbourOf(from, direction);
    if (!map.isPassableAt(to))
        return false;
    if (!isDiagonal(direction) || moves == Moves::Moore)
        return true;
    return moves == Moves::Octile && map.isPassableAt({to.x, from.y}) && map.isPassableAt({from.x, to.y});
}

/// Distances to the goal, final for the start and all that is nearer. Moves have only two lengths, so a
/// plain queue for each stays sorted and Dijkstra's algorithm needs no heap.
std::vector<double> distancesToGoal(const OccupancyMap& map, const Endpoints& endpoints, Moves moves,
                                    const std::stop_token& stop)
{
    struct Reached {
        double distance;
        Point cell;
    };
    std::vector<double> distances(map.cells.size(), std::numeric_limits<double>::infinity());
    std::queue<Reached> byShortMove({{0, endpoints.goal}});
    std::queue<Reached> byLongMove;
    distances[map.size.indexOf(endpoints.goal)] = 0;
    while (!byShortMove.empty() || !byLongMove.empty()) {
        const bool takesShort =
            byLongMove.empty() ||
            (!byShortMove.empty() && byShortMove.front().distance <= byLongMove.front().distance);
        std::queue<Reached>& queue = takesShort ? byShortMove : byLongMove;
        const Reached here = queue.front();
        queue.pop();
        if (here.cell == endpoints.start || stop.stop_requested())
            break;
        for (int direction = 0; direction < directionCount; ++direction) {
            const double length = moveLength(moves, direction);
            const Reached next{here.distance + length, neighbourOf(here.cell, direction)};
            if (canMove(map, here.cell, direction, moves) &&
                next.distance < distances[map.size.indexOf(next.cell)]) {
                distances[map.size.indexOf(next.cell)] = next.distance;
                (length > 1 ? byLongMove : byShortMove).push(next);
            }
        }
    }
    return distances;
}

} // namespace

std::vector<Point> shortestPath(const OccupancyMap& map, const Endpoints& endpoints, Moves moves,
                                const std::stop_token& stop)
{
    const std::vector<double> distances = distancesToGoal(map, endpoints, moves, stop);
    if (stop.stop_requested() || std::isinf(distances[map.size.indexOf(endpoints.start)]))
        return {};

    std::vector<Point> path{endpoints.start};
    while (path.back() != endpoints.goal) {
        const Point here = path.back();
        Point best;
        double least = std::numeric_limits<double>::infinity();
        // Straight moves come first and win ties, which keeps the path from zigzagging.
        for (const int direction : {1, 3, 4, 6, 0, 2, 5, 7}) {
            if (!canMove(map, here, direction, moves))
                continue;
            const Point next = neighbourOf(here, direction);
            if (const double total = distances[map.size.indexOf(next)] + moveLength(moves, direction);
                total < least) {
                least = total;
                best = next;
            }
        }
        path.push_back(best);
    }
    return path;
}

std::vector<std::uint8_t> targetOf(std::span<const Point> path, GridSize size)
{
    std::vector<std::uint8_t> target(size.cells());
    for (std::size_t i = 0; i + 1 < path.size(); ++i)
        target[size.indexOf(path[i])] = 1;
    return target;
}

} // namespace astarscope
