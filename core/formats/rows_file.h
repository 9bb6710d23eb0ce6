#pragma once

#include "core/planners/comparison/comparison.h"

#include <filesystem>

namespace astarscope {

/// Whether it is a table whose header has columns of rowsOf(), and so no grid of cells.
bool looksLikeRowsFile(const std::filesystem::path& path);

/// Scores again what rowsOf() wrote, in any order. The examples have names and no cells, and the planners no
/// models. Throws FileError or InputError.
Comparison readRowsFile(const std::filesystem::path& path, const std::stop_token& stop = {});

} // namespace astarscope
