#pragma once

#include "core/maps/occupancy_map.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <algorithm>

namespace astarscope::python {

template <class T, std::size_t Axes>
using Array = nanobind::ndarray<const T, nanobind::ndim<Axes>, nanobind::c_contig, nanobind::device::cpu>;

auto valuesOf(const auto& array)
{
    return std::vector(array.data(), array.data() + array.size());
}

/// Of its first two axes.
GridSize gridOf(const auto& array)
{
    return checkedGridSize(static_cast<std::int64_t>(array.shape(1)),
                           static_cast<std::int64_t>(array.shape(0)));
}

inline OccupancyMap mapOf(const Array<bool, 2>& passable)
{
    OccupancyMap map(gridOf(passable), Cell::Free);
    std::transform(passable.data(), passable.data() + passable.size(), map.cells.begin(),
                   [](bool isFree) { return isFree ? Cell::Free : Cell::Occupied; });
    return map;
}

} // namespace astarscope::python
