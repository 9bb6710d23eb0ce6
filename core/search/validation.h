#pragma once

#include "core/search/search.h"

#include <string>
#include <string_view>

// Each of these throws InputError.

namespace astarscope {

struct SearchRecord;

void checkOptions(const SearchOptions& options);

/// What can be checked without reading the device's memory.
void checkProblems(const Problems& problems);

// For values in host memory.
void checkCosts(std::span<const float> costs, GridSize size);
void checkHeuristic(std::span<const float> heuristic, GridSize size);

/// What the device noted while it prepared the maps.
void checkPreparedMaps(const SearchRecord& record);

/// Why a point cannot be the "start" or the "goal": it is off the map, or else in a wall.
std::string describeBadEnd(std::string_view end, Point point, GridSize size);

} // namespace astarscope
