#pragma once

#include "core/formats/map_file.h"

namespace astarscope {

/// An image that comes with no ROS YAML.
MapReading decodeMapImage(std::string_view bytes, const MapOptions& options = {});

/// As a PNG.
std::string encodeMapImage(const OccupancyMap& map);

} // namespace astarscope
