#pragma once

#include "core/formats/map_file.h"

// Grids of numbers in CSV and plain text. Both functions take decoded text.

namespace astarscope {

/// Whether any line is a row of numbers.
bool hasRowOfNumbers(std::string_view text);

/// Throws InputError, with the line.
MapReading parseTextGrid(std::string_view text, const MapOptions& options);

} // namespace astarscope
