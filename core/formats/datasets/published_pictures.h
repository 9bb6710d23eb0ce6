#pragma once

#include "core/maps/dataset.h"
#include "core/search/options.h"

#include <filesystem>
#include <stop_token>

// The layouts of the two sets of pictures that Neural A* was published with; docs/reference/pictures.md
// describes them. Each reader throws FileError or InputError, and leaves the rest out once `stop` is
// requested.

namespace astarscope {

bool isWarcraftFolder(const std::filesystem::path& folder);
Dataset readWarcraftFolder(const std::filesystem::path& folder, Moves moves, const std::stop_token& stop);

bool isDroneFolder(const std::filesystem::path& folder);
Dataset readDroneFolder(const std::filesystem::path& folder, Moves moves, const std::stop_token& stop);

} // namespace astarscope
