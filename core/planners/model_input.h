#pragma once

#include "core/maps/dataset.h"
#include "core/networks/model.h"

#include <span>

namespace astarscope {

/// Throws InputError, which says what each of them is, unless a model can plan on the map.
void checkInput(const Architecture& model, const OccupancyMap& map, const std::string& mapName);
void checkInput(const Architecture& model, std::span<const Example> examples);

/// A map of this size, with a blank picture if the model takes one. It serves forecasts.
OccupancyMap blankMapFor(const Architecture& model, GridSize size);

} // namespace astarscope
