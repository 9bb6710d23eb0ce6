#pragma once

#include "core/search/shared/rules.h"

#include <cstddef>

// Plain views of a batch's device memory, passed to kernels by value.

namespace astarscope {

constexpr std::int32_t noCell = 0x7fff'ffff;

/// One map's progress. It lives on the device, and the host copies it back after a launch.
struct MapState {
    Point start;
    Point goal;
    SearchStatus status = SearchStatus::Running;
    std::int32_t steps = 0;
    std::int32_t openCells = 1;
    std::int32_t mostOpenCells = 1;
    std::int32_t pathCell = noCell;     ///< How far a path has been followed back from the goal.
    std::int32_t badCost = noCell;      ///< The first cell whose cost is negative or not finite.
    std::int32_t badHeuristic = noCell; ///< The first whose heuristic is negative or NaN.
    std::int32_t walledEnd = noCell;    ///< The start or the goal, if it is not passable.

    /// The steps that a finished map adds with its final softmax. A horizon of 0 is off.
    ASTARSCOPE_SHARED std::int32_t idleSteps(std::int32_t horizon) const
    {
        return status == SearchStatus::Found && steps < horizon ? horizon - steps : 0;
    }
};

/// What both passes use.
struct Batch {
    Rules rules;
    std::int32_t count = 0;
    const float* cost = nullptr;      ///< Null for unit costs.
    const float* heuristic = nullptr; ///< Null for the usual one.
    MapState* states = nullptr;
    std::int32_t* order = nullptr;   ///< The cell of each step.
    std::uint8_t* relaxed = nullptr; ///< The neighbours that each step opened or updated, a bit each.

    /// A map's part of an array with one value per cell. Null stays null.
    template <class T>
    ASTARSCOPE_SHARED T* cellsOf(T* array, int map) const
    {
        return array ? array + static_cast<std::size_t>(map) * rules.size.cells() : nullptr;
    }

    /// A map's part of an array with one value per step.
    template <class T>
    ASTARSCOPE_SHARED T* stepsOf(T* array, int map) const
    {
        return array + static_cast<std::size_t>(map) * rules.mostSteps();
    }
};

/// An open cell in the order of selection: by f, then by index.
struct alignas(16) OpenEntry {
    std::uint64_t place = ~std::uint64_t{0}; ///< The index, and below it the row, which saves a division.
    Key key = noKey;

    static ASTARSCOPE_SHARED OpenEntry of(Key key, Point cell, GridSize size)
    {
        return {static_cast<std::uint64_t>(size.indexOf(cell)) << 32 | static_cast<std::uint32_t>(cell.y),
                key};
    }

    ASTARSCOPE_SHARED std::uint32_t index() const { return static_cast<std::uint32_t>(place >> 32); }

    ASTARSCOPE_SHARED Point cell(GridSize size) const
    {
        const auto y = static_cast<std::int32_t>(place);
        return {static_cast<std::int32_t>(index()) - y * size.width, y};
    }

    ASTARSCOPE_SHARED friend bool operator<(const OpenEntry& a, const OpenEntry& b)
    {
        // Borrowing from the key for the lower place compares both without a branch.
        return a.key - (a.place < b.place ? 1 : 0) < b.key;
    }
};

/// What only the forward pass uses.
struct Frontier {
    /// Each map's g with a border of walls around it. Besides real values it holds the marks below.
    double* g = nullptr;

    // Sparse only.
    OpenEntry* heaps = nullptr;
    std::uint32_t* heapPositions = nullptr; ///< One for each cell, with meaning only while it is open.
    std::int32_t heapCapacity = 0;          ///< For each map.

    Key* keys = nullptr; ///< Dense only: f of every open cell, and noKey elsewhere.

    /// A step can open every neighbour of its cell.
    ASTARSCOPE_SHARED bool hasRoomForStep(const MapState& state) const
    {
        return state.openCells + directionCount <= heapCapacity;
    }
};

// No offer of a path beats a wall or a closed cell, and every offer beats an unseen one.
constexpr double wallMark = -2;
constexpr double closedMark = -1;
constexpr double unseenMark = 1e308;

ASTARSCOPE_SHARED std::int32_t borderedCells(GridSize size)
{
    return (size.width + 2) * (size.height + 2);
}

/// The two ends of a backward pass.
struct Gradients {
    const float* upstream = nullptr; ///< The loss's derivative by the history.
    float* byCost = nullptr;
    std::int32_t horizon = 0;
};

} // namespace astarscope
