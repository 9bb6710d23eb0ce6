#pragma once

#include "core/maps/occupancy_map.h"

#include <cmath>

namespace astarscope {

/// The grey that ROS's map savers write for an unknown cell, out of 255.
constexpr int rosUnknownGrey = 205;

/// The least occupancy that ROS's map savers take for a wall, out of 100.
constexpr int rosLeastWall = 65;

/// From ROS's occupancy, which is 0 for free and 100 for a wall.
constexpr Cell cellOfOccupancy(double occupancy)
{
    if (occupancy == 0 || occupancy == 100)
        return occupancy == 0 ? Cell::Free : Cell::Occupied;
    return occupancy > 0 && occupancy < 100 ? Cell::Graded : Cell::Unknown;
}

/// Turns a darkness from 0 to 1 into a cell. Nav2 compares in float32, and so does this.
struct RosThresholds {
    float occupied = 0.65F;
    float free = 0.196F;

    Cell trinary(float darkness) const
    {
        return darkness <= free ? Cell::Free : darkness >= occupied ? Cell::Occupied : Cell::Unknown;
    }

    /// From 0 to 100, for a darkness between the thresholds.
    double occupancyOf(float darkness) const
    {
        return std::round((darkness - free) / (occupied - free) * 100);
    }

    Cell scale(float darkness) const
    {
        const Cell cell = trinary(darkness);
        return cell == Cell::Unknown ? cellOfOccupancy(occupancyOf(darkness)) : cell;
    }
};

} // namespace astarscope
