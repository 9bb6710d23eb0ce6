#pragma once

#include "core/maps/occupancy_map.h"
#include "core/search/search_site.h"

#include <functional>
#include <optional>

namespace astarscope {

/// Solves many problems on one map with octile moves, in batches that suit `budget`. A problem with no path
/// has no length. `onBatch` is told how many were just solved.
std::vector<std::optional<double>> shortestLengths(const SearchSite& site, std::int64_t budget,
                                                   const OccupancyMap& map,
                                                   std::span<const Endpoints> problems,
                                                   const std::function<void(std::int64_t)>& onBatch = {});

/// The first of those batches.
SearchSample firstBatchOf(std::int64_t budget, const OccupancyMap& map, std::span<const Endpoints> problems);

} // namespace astarscope
