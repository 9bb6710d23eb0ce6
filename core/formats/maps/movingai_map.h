#pragma once

#include "core/formats/map_file.h"

// The .map files of the MovingAI benchmarks. Both functions take decoded text.

namespace astarscope {

bool isMovingAiMap(std::string_view text);

/// Throws InputError, with the line.
MapReading parseMovingAiMap(std::string_view text, const MapOptions& options);

} // namespace astarscope
