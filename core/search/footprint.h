#pragma once

#include "core/search/options.h"

#include <vector>

namespace astarscope {

/// The buffers of a search, in the order in which it asks for them. Sizes are in bytes.
struct Footprint {
    std::vector<std::int64_t> fixed;
    std::int64_t perStep = 0;
};

/// What a sparse search asks for later, if its open list reaches `openCells`: larger heaps, and the backward
/// pass's books. A usual open list needs no more than the forward pass gives back.
std::vector<std::int64_t> laterBuffersOf(GridSize size, std::int32_t openCells, const SearchOptions& options);

/// The hash buckets for a number of levels, as a power of two. Moving the window looks up levels that
/// mostly do not exist, so the buckets are kept mostly empty.
int bucketBitsFor(std::int32_t levels);

Footprint footprintOf(GridSize size, std::int64_t maps, const SearchOptions& options);

/// The entries that each sparse heap starts with. Open lists grow with a map's perimeter, not its area, so
/// most searches never need more.
std::int32_t initialHeapCapacity(GridSize size);

} // namespace astarscope
