#include "core/maps/shortest_path.h"

#include "core/search/shared/rules.h"

#include <algorithm>
#include <limits>
#include <queue>

namespace astarscope {
namespace {

inline bool canMove(const OccupancyMap& map, Point from, int direction, Moves moves)
{
    const Point to = neighbourOf(from, direction);
    if (!map.isPassableAt(to))
        return false;
    if (!isDiagonal(direction) || moves == Moves::Moore)
        return true;
    return moves == Moves::Octile && map.isPassableAt({to.x, from.y}) && map.isPassableAt({from.x, to.y});
}

/// `arrivals` has the direction of the move that led to each cell.
std::vector<Point> traceBack(const std::vector<std::uint8_t>& arrivals, GridSize size,
                             const Endpoints& endpoints)
{
    std::vector<Point> path{endpoints.goal};
    while (path.back() != endpoints.start)
        path.push_back(neighbourOf(path.back(), directionCount - 1 - arrivals[size.indexOf(path.back())]));
    std::ranges::reverse(path);
    return path;
}

} // namespace

DistanceField::DistanceField(const OccupancyMap& map, Point goal, Moves moves, std::optional<Point> onlyUntil,
                             const std::stop_token& stop)
    : DistanceField(map, goal, moves, moves == Moves::Octile ? diagonalLength : 1, onlyUntil, stop)
{
}

// Moves have only two lengths, so a plain queue for each stays sorted and Dijkstra's algorithm needs no heap.
DistanceField::DistanceField(const OccupancyMap& map, Point goal, Moves moves, double diagonal,
                             std::optional<Point> onlyUntil, const std::stop_token& stop)
    : m_map(map),
      m_goal(goal),
      m_moves(moves),
      m_diagonal(diagonal),
      m_distances(map.cells.size(), std::numeric_limits<double>::infinity())
{
    struct Reached {
        double distance;
        Point cell;
    };
    std::queue<Reached> byShortMove({{0, goal}});
    std::queue<Reached> byLongMove;
    m_distances[map.size.indexOf(goal)] = 0;
    while (!(byShortMove.empty() && byLongMove.empty()) && !stop.stop_requested()) {
        const bool takesShort =
            byLongMove.empty() ||
            (!byShortMove.empty() && byShortMove.front().distance <= byLongMove.front().distance);
        std::queue<Reached>& queue = takesShort ? byShortMove : byLongMove;
        const Reached here = queue.front();
        queue.pop();
        if (here.cell == onlyUntil)
            break;
#pragma GCC unroll 8
        for (int direction = 0; direction < directionCount; ++direction) {
            const double length = isDiagonal(direction) ? diagonal : 1;
            const Reached next{here.distance + length, neighbourOf(here.cell, direction)};
            if (canMove(map, here.cell, direction, moves) &&
                next.distance < m_distances[map.size.indexOf(next.cell)]) {
                m_distances[map.size.indexOf(next.cell)] = next.distance;
                (length > 1 ? byLongMove : byShortMove).push(next);
            }
        }
    }
}

int DistanceField::directionFrom(Point cell) const
{
    int best = 0;
    double least = std::numeric_limits<double>::infinity();
    // Straight moves come first and win ties, which keeps the path from zigzagging.
    for (const int direction : {1, 3, 4, 6, 0, 2, 5, 7}) {
        if (!canMove(m_map, cell, direction, m_moves))
            continue;
        const double total = m_distances[m_map.size.indexOf(neighbourOf(cell, direction))] +
                             (isDiagonal(direction) ? m_diagonal : 1);
        if (total < least) {
            least = total;
            best = direction;
        }
    }
    return best;
}

std::vector<Point> DistanceField::pathFrom(Point start) const
{
    if (std::isinf(m_distances[m_map.size.indexOf(start)]))
        return {};
    std::vector<Point> path{start};
    while (path.back() != m_goal)
        path.push_back(neighbourOf(path.back(), directionFrom(path.back())));
    return path;
}

std::vector<Point> shortestPath(const OccupancyMap& map, const Endpoints& endpoints, Moves moves,
                                const std::stop_token& stop)
{
    const DistanceField field(map, endpoints.goal, moves, endpoints.start, stop);
    return stop.stop_requested() ? std::vector<Point>() : field.pathFrom(endpoints.start);
}

double pathCost(std::span<const Point> path, GridSize size, std::span<const float> cost, Moves moves)
{
    double total = 0;
    for (std::size_t i = 0; i + 1 < path.size(); ++i) {
        const bool isLong =
            moves == Moves::Octile && path[i].x != path[i + 1].x && path[i].y != path[i + 1].y;
        total += (cost.empty() ? 1 : cost[size.indexOf(path[i])]) * (isLong ? diagonalLength : 1);
    }
    return total;
}

std::vector<Point> cheapestPath(const OccupancyMap& map, const Endpoints& endpoints,
                                std::span<const float> cost, Moves moves, const std::stop_token& stop)
{
    using Reached = std::pair<double, std::int32_t>;
    std::priority_queue<Reached, std::vector<Reached>, std::greater<>> open;
    std::vector<double> least(map.cells.size(), std::numeric_limits<double>::infinity());
    std::vector<std::uint8_t> arrivals(map.cells.size());
    open.emplace(least[map.size.indexOf(endpoints.start)] = 0, map.size.indexOf(endpoints.start));
    while (!open.empty() && !stop.stop_requested()) {
        const auto [total, index] = open.top();
        open.pop();
        const Point here = map.size.pointAt(index);
        if (here == endpoints.goal)
            return traceBack(arrivals, map.size, endpoints);
        for (int direction = 0; direction < directionCount && total == least[index]; ++direction) {
            if (!canMove(map, here, direction, moves))
                continue;
            const std::int32_t next = map.size.indexOf(neighbourOf(here, direction));
            const double offer = total + cost[index] * moveLength(moves, direction);
            // A straight move wins a tie, which keeps the path from zigzagging.
            if (offer < least[next] || (offer == least[next] && offer > total && !isDiagonal(direction)))
                arrivals[next] = static_cast<std::uint8_t>(direction);
            if (offer < least[next])
                open.emplace(least[next] = offer, next);
        }
    }
    return {};
}

std::optional<double> cheapestCost(const OccupancyMap& map, const Endpoints& endpoints,
                                   std::span<const float> cost, Moves moves, const std::stop_token& stop)
{
    const std::vector<Point> path = cheapestPath(map, endpoints, cost, moves, stop);
    return path.empty() ? std::nullopt : std::optional(pathCost(path, map.size, cost, moves));
}

} // namespace astarscope
