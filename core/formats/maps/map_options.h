#pragma once

#include "core/formats/map_file.h"

#include <functional>

// The part of reading a map that is the same for every format.

namespace astarscope {

/// Throws InputError for a value that is out of range, in a file that holds `count` maps.
void checkMapOptions(const MapOptions& options, std::int64_t count);

/// Makes a cell from a brightness between 0 and 1, as MapOptions::threshold says.
constexpr Cell cellByThreshold(double brightness, double threshold)
{
    return static_cast<float>(brightness) >= static_cast<float>(threshold) ? Cell::Free : Cell::Occupied;
}

std::string describeThreshold(double threshold);

std::string lossyImageWarning();

/// Gives the graded cells the costs that the options ask for. `occupancyAt` is from 0 to 100.
void addGradedCosts(OccupancyMap& map, const MapOptions& options,
                    const std::function<double(std::int32_t cell)>& occupancyAt);

/// Inverts, frees unknown cells and resizes, in that order, and adds to the rule what it did.
MapReading adjusted(MapReading reading, const MapOptions& options);

} // namespace astarscope
