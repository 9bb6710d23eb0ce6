#pragma once

#include "core/formats/maps/map_stack.h"

// Grids of numbers in CSV and plain text. Both functions take decoded text.

namespace astarscope {

/// Whether any line is a row of numbers.
bool hasRowOfNumbers(std::string_view text);

/// Throws InputError, with the line.
MapStack parseTextGrid(std::string_view text);

} // namespace astarscope
