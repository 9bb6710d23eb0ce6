#pragma once

#include "core/maps/occupancy_map.h"
#include "core/search/search.h"

#include <stop_token>

namespace astarscope {

/// The least length from each cell to a passable goal. The map must outlive it.
class DistanceField {
public:
    /// With `onlyUntil`, distances beyond that cell's are left unfinished, as all are once `stop` is
    /// requested.
    DistanceField(const OccupancyMap& map, Point goal, Moves moves,
                  std::optional<Point> onlyUntil = std::nullopt, const std::stop_token& stop = {});

    /// The same with any length, of at least 1, for a diagonal move.
    DistanceField(const OccupancyMap& map, Point goal, Moves moves, double diagonal,
                  std::optional<Point> onlyUntil = std::nullopt, const std::stop_token& stop = {});

    /// Infinite where there is no path.
    std::span<const double> distances() const { return m_distances; }

    /// The direction in which a shortest path leaves a cell that has one, other than the goal.
    int directionFrom(Point cell) const;

    /// With both ends, or empty if there is none.
    std::vector<Point> pathFrom(Point start) const;

private:
    const OccupancyMap& m_map;
    Point m_goal;
    Moves m_moves;
    double m_diagonal;
    std::vector<double> m_distances;
};

/// A path with the least length under `moves`, with both ends, or nothing if there is none or `stop` is
/// requested. The ends must be passable.
std::vector<Point> shortestPath(const OccupancyMap& map, const Endpoints& endpoints, Moves moves,
                                const std::stop_token& stop = {});

/// What the search pays for a path: for each move, its length times the cost of the cell that it leaves.
/// An empty `cost` is 1 everywhere.
double pathCost(std::span<const Point> path, GridSize size, std::span<const float> cost, Moves moves);

/// A path with the least pathCost() between passable ends. Empty if there is none or `stop` is requested.
std::vector<Point> cheapestPath(const OccupancyMap& map, const Endpoints& endpoints,
                                std::span<const float> cost, Moves moves, const std::stop_token& stop = {});

/// The least pathCost() between passable ends, or nothing if there is no path or `stop` is requested.
std::optional<double> cheapestCost(const OccupancyMap& map, const Endpoints& endpoints,
                                   std::span<const float> cost, Moves moves,
                                   const std::stop_token& stop = {});

} // namespace astarscope
