#pragma once

#include "core/formats/map_file.h"
#include "core/maps/dataset.h"
#include "core/planners/search_rules.h"

#include <filesystem>
#include <stop_token>

namespace astarscope {

/// Reads a folder of maps or pictures, a NumPy stack of maps, or a planning-datasets .npz, for some models.
/// Those decide the moves unless any are given, and whether images are pictures. Once `stop` is requested,
/// the rest of a folder is left out. Throws FileError or InputError if nothing in it can be used.
Dataset readDataset(const std::filesystem::path& path, std::optional<Moves> moves, MapOptions options = {},
                    Models models = {}, const std::stop_token& stop = {});

/// The same for a training with these settings. Either model may be null. One that is resumed keeps its moves
/// and its split.
Dataset readTrainingData(const std::filesystem::path& path, const SettingValues& chosen, MapOptions options,
                         const Model* initial, const Model* resumed, const std::stop_token& stop = {});

} // namespace astarscope
