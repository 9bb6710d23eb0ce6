// Public API.
#pragma once

#include "core/maps/occupancy_map.h"

#include <filesystem>
#include <string>

namespace astarscope {

struct MapReading {
    OccupancyMap map;
    std::string format; ///< What the file turned out to be: "PNG, 8-bit grey".
    std::string rule;   ///< How its values became cells.
};

/// Throws FileError or InputError, with the path and the cause.
MapReading readMap(const std::filesystem::path& path);

/// Writes a PNG that reads back as the same walls, free cells and unknown cells.
void writeMapImage(const std::filesystem::path& path, const OccupancyMap& map);

} // namespace astarscope
