#pragma once

#include "app/python/binding/planning/arrays.h"

#include <optional>

namespace astarscope::python {

/// The four arrays of each split, one after another. `splits` has each map's number of a split, from 0 for
/// training to 2 for testing. What is missing follows from each map's content, as in the program.
nanobind::list planningArrays(const std::vector<Array<bool, 2>>& maps,
                              const std::optional<Array<std::int32_t, 2>>& goals,
                              const std::optional<std::vector<int>>& splits, std::string_view moves);

} // namespace astarscope::python
