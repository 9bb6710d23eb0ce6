#pragma once

#include "core/planners/solving/tasks.h"

#include <filesystem>

namespace astarscope {

/// An .npz archive of the problems on some maps, from which Python's `load_problems` reads them.
std::string encodeProblems(const std::vector<std::vector<Task>>& tasksByMap, Moves moves);

bool holdsProblems(const std::filesystem::path& path);

} // namespace astarscope
