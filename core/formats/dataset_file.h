// Public API.
#pragma once

#include "core/formats/map_file.h"
#include "core/search/options.h"
#include "core/training/dataset.h"

#include <filesystem>
#include <stop_token>

namespace astarscope {

/// Reads a folder of maps or pictures, a NumPy stack of maps, or a planning-datasets .npz; docs/training.md
/// has the rules. The same data always gives the same split and goals. Throws FileError or InputError if
/// nothing in it can be used.
Dataset readDataset(const std::filesystem::path& path, Moves moves, const MapOptions& options = {});

/// The same, but the rows of a problems.csv share their maps, so that each takes a few bytes: use
/// Example::grid(). Once `stop` is requested, the rest of a folder is left out.
Dataset readSharedDataset(const std::filesystem::path& path, Moves moves, const MapOptions& options = {},
                          const std::stop_token& stop = {});

// The three kinds.
Dataset readMapFolder(const std::filesystem::path& folder, Moves moves, const MapOptions& options = {});
Dataset readMapStack(const std::filesystem::path& path, const MapOptions& options = {});
Dataset readPlanningArchive(const std::filesystem::path& path);

} // namespace astarscope
