#pragma once

#include "core/maps/occupancy_map.h"

namespace astarscope {

enum class MapKind {
    Rooms,  ///< Rooms joined by doors.
    Maze,   ///< Corridors with exactly one route between any two places.
    Blocks, ///< Scattered rectangles.
    Traps,  ///< U-shaped walls, which lure the heuristic.
    Varied, ///< Any of those at any scale, or caves, shelves, slanted walls or specks, for a guide.
};

constexpr Names<5> enumNames(MapKind)
{
    return {"rooms", "maze", "blocks", "traps", "varied"};
}

/// The same arguments give the same map on every machine. It has at least one free cell.
OccupancyMap generateMap(MapKind kind, GridSize size, std::uint64_t seed);

} // namespace astarscope
