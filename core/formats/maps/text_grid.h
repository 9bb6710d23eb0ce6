#pragma once

#include "core/formats/arrays/npy.h"
#include "core/formats/map_file.h"

// Grids of numbers in CSV and plain text. The functions take decoded text.

namespace astarscope {

/// Whether any line is a row of numbers.
bool hasRowOfNumbers(std::string_view text);

// These throw InputError, with the line.
NpyArray parseNumberGrid(std::string_view text);
MapReading parseTextGrid(std::string_view text, const MapOptions& options);

} // namespace astarscope
