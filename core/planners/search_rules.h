#pragma once

#include "core/maps/occupancy_map.h"
#include "core/networks/model.h"
#include "core/settings/setting.h"

#include <span>

namespace astarscope {

// The moves and the g-ratio that hold where the user has chosen none.

using Models = std::span<const Model* const>;

/// Those that were chosen, or else the models' own, or else moore. Where corners are solid, octile moves take
/// the place of moore unless that was chosen. Throws InputError if the models differ and nothing was chosen.
Moves movesFor(std::optional<Moves> chosen, Models models, bool hasSolidCorners);

std::optional<Moves> chosenMoves(const SettingValues& chosen);

/// What was chosen, and for the rest what suits the map and the model, which may be null.
SearchOptions searchOptionsFor(const SettingValues& chosen, const OccupancyMap& map, const Model* model);

/// Says so if the model was trained for other moves.
std::optional<std::string> warningOnMoves(const Model& model, Moves moves);

} // namespace astarscope
