// Public API.
#pragma once

#include "core/base/enum_names.h"
#include "core/base/grid.h"

#include <vector>

namespace astarscope {

/// `Graded` is a cell with an occupancy between free and occupied.
enum class Cell : std::uint8_t { Occupied, Free, Unknown, Graded };

constexpr Names<4> enumNames(Cell)
{
    return {"occupied", "free", "unknown", "graded"};
}

constexpr bool isPassable(Cell cell)
{
    return cell == Cell::Free || cell == Cell::Graded;
}

/// A map in host memory.
struct OccupancyMap {
    GridSize size;
    std::vector<Cell> cells; ///< Row by row, from the top.

    OccupancyMap() = default;
    OccupancyMap(GridSize gridSize, Cell everywhere) : size(gridSize), cells(gridSize.cells(), everywhere) {}

    Cell& operator[](Point point) { return cells[size.indexOf(point)]; }
    Cell operator[](Point point) const { return cells[size.indexOf(point)]; }

    /// False off the map.
    bool isPassableAt(Point point) const { return size.contains(point) && isPassable((*this)[point]); }

    std::int64_t count(Cell kind) const;

    /// 1 for each passable cell and 0 for the others, as the search takes a map.
    std::vector<std::uint8_t> passableMask() const;

    friend bool operator==(const OccupancyMap&, const OccupancyMap&) = default;
};

} // namespace astarscope
