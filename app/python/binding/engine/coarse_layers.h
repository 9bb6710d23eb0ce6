#pragma once

#include <nanobind/nanobind.h>

namespace astarscope::python {

/// Shortest paths as layers, on one map in host memory. A gradient searches again, so nothing is kept for it.
void defineCoarseLayers(nanobind::module_& engine);

} // namespace astarscope::python
