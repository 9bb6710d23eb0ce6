#pragma once

#include "core/search/options.h"

#include <nanobind/ndarray.h>

#include <array>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

// The search's two passes over a caller's DLPack arrays. Nothing is kept from one call to the next, and the
// GIL is released while the engine works.

namespace astarscope::python {

/// A value for each map, row and column.
template <class T>
using Maps = nanobind::ndarray<T, nanobind::ndim<3>, nanobind::c_contig>;

/// A row for each map.
template <class T>
using Rows = nanobind::ndarray<T, nanobind::ndim<2>, nanobind::c_contig>;

/// The arrays of a SearchLog.
using Log = std::tuple<Rows<std::int32_t>, Rows<std::int32_t>, Rows<std::uint8_t>>;

using XY = std::array<std::int32_t, 2>;

/// What the caller's framework lends to a pass. The device is that of the arrays.
struct Context {
    nanobind::callable allocate; ///< See PythonAllocator.
    int threads = 0;             ///< On the CPU; 0 for every core.
    std::uintptr_t stream = 0;   ///< On a GPU; 0 is CUDA's default stream.
};

/// Each map's status and steps.
using Endings = std::pair<std::vector<std::string_view>, std::vector<std::int32_t>>;

/// Fills `log`, `histories` and `paths`.
Endings forward(const Context& context, const SearchOptions& options, const Maps<const float>& cost,
                const Maps<const std::uint8_t>& passable, const std::vector<XY>& starts,
                const std::vector<XY>& goals, const Log& log, const Maps<std::uint8_t>& histories,
                const Maps<std::uint8_t>& paths, const std::optional<Maps<const float>>& heuristic);

/// Fills `gradient`. The options, the costs, the heuristic and the log must be as forward() left them.
void backward(const Context& context, const SearchOptions& options, const Maps<const float>& cost,
              const Log& log, const Maps<const float>& upstream, const Maps<float>& gradient,
              const std::optional<Maps<const float>>& heuristic);

} // namespace astarscope::python
