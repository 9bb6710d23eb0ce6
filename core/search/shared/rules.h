#pragma once

#include "core/search/options.h"

#include <cfloat>
#include <cmath>
#include <cstring>

// The definition of the search, written once for every engine and device. All that computes f is
// compiled without fused multiply-add, so that all of them round alike and therefore break ties alike.

namespace astarscope {

/// The eight neighbours are numbered in reading order: 0 is up and left, 7 down and right.
constexpr int directionCount = 8;
constexpr double diagonalLength = 1.4142135623730951;

ASTARSCOPE_SHARED Point offsetOf(int direction)
{
    const unsigned square = direction + (direction >= 4 ? 1 : 0); // Of the 3x3 block, skipping its centre.
    return {static_cast<int>(square % 3) - 1, static_cast<int>(square / 3) - 1};
}

ASTARSCOPE_SHARED Point neighbourOf(Point cell, int direction)
{
    const Point offset = offsetOf(direction);
    return {cell.x + offset.x, cell.y + offset.y};
}

ASTARSCOPE_SHARED bool isDiagonal(int direction)
{
    return (0b1010'0101 >> direction & 1) != 0;
}

ASTARSCOPE_SHARED double moveLength(Moves moves, int direction)
{
    return moves == Moves::Octile && isDiagonal(direction) ? diagonalLength : 1.0;
}

/// The lowest direction in a mask that has one bit for each.
ASTARSCOPE_SHARED int firstDirection(unsigned mask)
{
#ifdef __CUDA_ARCH__
    return __ffs(static_cast<int>(mask)) - 1;
#else
    return __builtin_ctz(mask);
#endif
}

/// Whether a step that expanded `cell` and relaxed the neighbours in `mask` made itself the parent of
/// `child`.
ASTARSCOPE_SHARED bool adopts(std::int32_t cell, unsigned mask, std::int32_t child, std::int32_t width)
{
    const std::int32_t distance = child - cell;
    if (distance > width + 1 || distance < -width - 1)
        return false;
    for (; mask != 0; mask &= mask - 1) {
        const Point offset = offsetOf(firstDirection(mask));
        if (offset.y * width + offset.x == distance)
            return true;
    }
    return false;
}

/// The bits of an f value. As f is never negative, they order as f does, and integers compare faster.
using Key = std::int64_t;

ASTARSCOPE_SHARED Key keyOf(double f)
{
    Key key = 0;
    memcpy(&key, &f, sizeof key);
    return key;
}

ASTARSCOPE_SHARED double valueOf(Key key)
{
    double f = 0;
    memcpy(&f, &key, sizeof f);
    return f;
}

/// Positive infinity: after every real key.
constexpr Key noKey = 0x7ff0'0000'0000'0000;

struct Rules {
    GridSize size;
    Moves moves = Moves::Moore;
    std::int32_t stepLimit = 0;
    double gRatio = 0;
    double temperature = 0; ///< Of the softmax: the square root of the width.

    Rules() = default;

    Rules(GridSize gridSize, const SearchOptions& options)
        : size(gridSize),
          moves(options.moves),
          stepLimit(options.stepLimit(gridSize)),
          gRatio(options.gRatio),
          temperature(std::sqrt(static_cast<double>(gridSize.width)))
    {
    }

    ASTARSCOPE_SHARED double heuristic(Point cell, Point goal) const
    {
        const double dx = fabs(static_cast<double>(cell.x - goal.x));
        const double dy = fabs(static_cast<double>(cell.y - goal.y));
        const double longer = dx > dy ? dx : dy;
        const double shorter = dx < dy ? dx : dy;
        if (moves == Moves::Moore)
            return longer + 0.001 * sqrt(dx * dx + dy * dy);
        return moves == Moves::Octile ? longer + (diagonalLength - 1) * shorter : dx + dy;
    }

    /// `given` has a value for each cell of the map, or is null.
    ASTARSCOPE_SHARED double heuristic(Point cell, Point goal, const float* given) const
    {
        if (!given)
            return heuristic(cell, goal);
        const float value = given[size.indexOf(cell)];
        return value < FLT_MAX ? value : FLT_MAX;
    }

    ASTARSCOPE_SHARED double f(double g, double h, double cost) const
    {
        return gRatio * g + (1 - gRatio) * (h + cost);
    }

    /// Turns a cell's sum of p * (G - m) over the steps into the derivative by its cost.
    ASTARSCOPE_SHARED float gradientOf(double sum) const
    {
        return static_cast<float>((gRatio - 1) / temperature * sum + 0.0); // Adding 0 turns -0 into 0.
    }

    /// No cell is expanded twice.
    ASTARSCOPE_SHARED std::int32_t mostSteps() const
    {
        return stepLimit < size.cells() ? stepLimit : size.cells();
    }
};

} // namespace astarscope
