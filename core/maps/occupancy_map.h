#pragma once

#include "core/base/enum_names.h"
#include "core/maps/picture.h"

#include <memory>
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
    /// The terrain: what it truly costs to cross each cell. Empty if that is 1 everywhere, or is not known.
    std::vector<float> costs;
    /// If set, this is all that a planner is shown of the map.
    std::shared_ptr<const Picture> picture;

    /// Whether its format forbids passing between two walls that touch at a corner.
    bool hasSolidCorners = false;

    OccupancyMap() = default;
    OccupancyMap(GridSize gridSize, Cell everywhere) : size(gridSize), cells(gridSize.cells(), everywhere) {}
    /// Every cell is free. Throws InputError unless each has a square of the picture's pixels.
    OccupancyMap(GridSize gridSize, std::shared_ptr<const Picture> shown);

    /// Throws InputError if the costs or the picture do not fit the cells.
    void check() const;

    /// The picture's pixels across a cell; 1 if there is none.
    int tile() const { return picture ? picture->size.width / size.width : 1; }

    Cell& operator[](Point point) { return cells[size.indexOf(point)]; }
    Cell operator[](Point point) const { return cells[size.indexOf(point)]; }

    /// False off the map.
    bool isPassableAt(Point point) const { return size.contains(point) && isPassable((*this)[point]); }

    std::int64_t count(Cell kind) const;

    /// 1 for each passable cell and 0 for the others, as the search takes a map.
    std::vector<std::uint8_t> passableMask() const;

    friend bool operator==(const OccupancyMap& a, const OccupancyMap& b);
};

} // namespace astarscope
