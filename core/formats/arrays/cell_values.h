#pragma once

#include "core/base/grid.h"

#include <filesystem>
#include <vector>

namespace astarscope {

// Each reads a .npy file with one value for each cell, shaped (rows, columns) or with leading lengths of 1.
// Errors name the file, and the shape or the first bad cell.

/// Finite, and at least 0.
std::vector<float> readCostMap(const std::filesystem::path& path, GridSize size);

/// Finite.
std::vector<float> readUpstreamGradient(const std::filesystem::path& path, GridSize size);

} // namespace astarscope
