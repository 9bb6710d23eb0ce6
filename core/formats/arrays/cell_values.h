#pragma once

#include "core/formats/arrays/npy.h"
#include "core/maps/occupancy_map.h"

#include <filesystem>
#include <vector>

namespace astarscope {

/// The numbers in a .npy array, a grid of text, a grey image, or an .npz archive: its only array, or the one
/// that is named like costs or weights.
NpyArray readNumbers(const std::filesystem::path& path);

// Each reads such a file with one value for each cell, shaped (rows, columns) or with leading lengths of 1.
// Errors name the file, and the shape or the first bad cell.

/// At least 0, and finite except in walls, which no search enters: there infinity becomes 0.
std::vector<float> readCostMap(const std::filesystem::path& path, const OccupancyMap& map);

/// Finite.
std::vector<float> readUpstreamGradient(const std::filesystem::path& path, GridSize size);

/// Infinity, which suits a cell that has no path, becomes the largest float.
std::vector<float> readHeuristicMap(const std::filesystem::path& path, const OccupancyMap& map);

/// The costs of a map that has some, as a .npy array.
void writeCostMap(const std::filesystem::path& path, const OccupancyMap& map);

} // namespace astarscope
