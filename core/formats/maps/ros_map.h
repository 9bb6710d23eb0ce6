#pragma once

#include "core/formats/map_file.h"

namespace astarscope {

// A ROS map is a YAML file that names an image, and says how to read it.

bool hasYamlExtension(const std::filesystem::path& path);

/// Whether a line of decoded text sets the key `image`.
bool hasImageKey(std::string_view text);

/// Reads the image as Nav2 does from release 1.3.7. `folder` holds the YAML file, and `text` is its content.
/// Throws InputError, which names the key.
MapReading readRosMap(std::string text, const std::filesystem::path& folder, const MapOptions& options);

/// The image that a YAML file names, whatever else is wrong with it. Nothing if there is none to be found.
std::optional<std::filesystem::path> imageNamedBy(const std::filesystem::path& yaml);

/// A YAML file that names this image, in the same folder.
std::optional<std::filesystem::path> yamlBeside(const std::filesystem::path& image);

} // namespace astarscope
