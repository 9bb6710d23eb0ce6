#pragma once

#include "core/base/grid.h"

#include <span>

namespace astarscope {

struct Metres {
    double x = 0;
    double y = 0;

    friend bool operator==(Metres, Metres) = default;
};

/// Where a map lies in the world. As in ROS, the world's y grows towards the top of an unturned map.
struct WorldFrame {
    GridSize size;
    Metres cell;    ///< The width and height of one cell, which differ only after an uneven resize.
    Metres origin;  ///< The map's lower left corner.
    double yaw = 0; ///< The map's anticlockwise turn about that corner, in radians.

    Metres centreOf(Point point) const;

    /// The cell that holds a position. It may be off the map.
    Point cellAt(Metres position) const;

    double lengthOf(std::span<const Point> path) const;

    /// The same area in other cells.
    WorldFrame resized(GridSize newSize) const;

    friend bool operator==(const WorldFrame&, const WorldFrame&) = default;
};

} // namespace astarscope
