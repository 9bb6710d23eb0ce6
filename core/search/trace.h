#pragma once

#include "core/base/grid.h"

#include <cstdint>
#include <span>
#include <vector>

namespace astarscope {

/// The steps of one search, in host memory. History, frontier, parents and path all follow from it.
struct Trace {
    std::vector<std::int32_t> order; ///< The index of the cell that each step selected.
    /// The neighbours that each step opened or updated: bit 0 is up and left, and so on in reading order.
    std::vector<std::uint8_t> relaxed;

    std::int32_t steps() const { return static_cast<std::int32_t>(order.size()); }
    void append(const Trace& more);

    /// The path from the start to the cell that step `step`, counted from 1, selected. Empty for step 0.
    std::vector<Point> pathAtStep(std::int32_t step, GridSize size) const;
};

/// In cells, with a diagonal move sqrt(2) long.
double pathLength(std::span<const Point> path);

} // namespace astarscope
