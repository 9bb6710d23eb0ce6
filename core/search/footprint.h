#pragma once

#include "core/search/options.h"

#include <vector>

namespace astarscope {

/// The buffers of a search, in the order in which it asks for them. Sizes are in bytes.
struct Footprint {
    std::vector<std::int64_t> fixed;
    std::int64_t perStep = 0;
};

Footprint footprintOf(GridSize size, std::int64_t maps, const SearchOptions& options);

/// The entries that each sparse heap starts with. Open lists grow with a map's perimeter, not its area, so
/// most searches never need more.
std::int32_t initialHeapCapacity(GridSize size);

} // namespace astarscope
