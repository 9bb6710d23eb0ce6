#pragma once

#include "core/networks/model.h"
#include "core/training/dataset.h"

#include <span>

namespace astarscope {

/// Throws InputError, which says what each of them is, unless a model can plan on the map.
void checkInput(const Architecture& model, const OccupancyMap& map, const std::string& mapName);
void checkInput(const Architecture& model, std::span<const Example> examples);

/// Empty for a map without a picture.
const std::vector<std::uint8_t>& pixelsOf(const OccupancyMap& map);

/// A map of this size, with a blank picture if the model takes one. It serves forecasts.
OccupancyMap blankMapFor(const Architecture& model, GridSize size);

} // namespace astarscope
