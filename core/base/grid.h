#pragma once

#include "core/base/portable.h"

#include <cstdint>

namespace astarscope {

/// The largest map that any part of the project accepts.
constexpr std::int64_t maxMapCells = 64'000'000;

/// A cell by column and row, from the top left.
struct Point {
    std::int32_t x = 0;
    std::int32_t y = 0;

    ASTARSCOPE_SHARED friend bool operator==(Point a, Point b) { return a.x == b.x && a.y == b.y; }
    ASTARSCOPE_SHARED friend bool operator!=(Point a, Point b) { return !(a == b); }
};

/// The shape of a row-major grid.
struct GridSize {
    std::int32_t width = 0;
    std::int32_t height = 0;

    ASTARSCOPE_SHARED std::int32_t cells() const { return width * height; }
    ASTARSCOPE_SHARED std::int32_t indexOf(Point p) const { return p.y * width + p.x; }
    ASTARSCOPE_SHARED Point pointAt(std::int32_t index) const { return {index % width, index / width}; }
    ASTARSCOPE_SHARED bool contains(Point p) const
    {
        return p.x >= 0 && p.y >= 0 && p.x < width && p.y < height;
    }

    friend bool operator==(GridSize a, GridSize b) { return a.width == b.width && a.height == b.height; }
    friend bool operator!=(GridSize a, GridSize b) { return !(a == b); }
};

/// Throws InputError unless the grid has between one and maxMapCells cells.
GridSize checkedGridSize(std::int64_t width, std::int64_t height);

} // namespace astarscope
