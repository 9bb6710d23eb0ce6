#pragma once

#include "core/maps/world_frame.h"

#include <filesystem>
#include <optional>
#include <string>

namespace astarscope {

/// A row for each cell, under the header `x,y`. With a frame, `x_m,y_m` follow: the cell's centre in metres.
std::string encodePathCsv(std::span<const Point> path, const std::optional<WorldFrame>& frame);

/// Whether a file holds such rows, of cells that are neighbours.
bool holdsPath(const std::filesystem::path& file);

/// Replaces the file atomically. Throws FileError.
void writePathCsv(const std::filesystem::path& file, std::span<const Point> path,
                  const std::optional<WorldFrame>& frame);

} // namespace astarscope
