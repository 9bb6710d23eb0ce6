#pragma once

#include "core/formats/map_file.h"
#include "core/formats/maps/ros_yaml.h"

namespace astarscope {

/// Reads the YAML's image as Nav2 does from release 1.3.7.
MapReading readRosMap(const RosYaml& yaml, const MapOptions& options);

} // namespace astarscope
