#pragma once

#include "core/formats/maps/ros_thresholds.h"
#include "core/maps/world_frame.h"

#include <filesystem>
#include <optional>
#include <string>

// The YAML file that ROS keeps beside a map's image.

namespace astarscope {

enum class RosMode { Trinary, Scale, Raw };

constexpr Names<3> enumNames(RosMode)
{
    return {"trinary", "scale", "raw"};
}

struct RosYaml {
    std::filesystem::path image; ///< Where it was found.
    double resolution = 0;
    Metres origin;
    double yaw = 0;
    bool negate = false;
    RosThresholds thresholds;
    RosMode mode = RosMode::Trinary;
    std::vector<std::string> warnings;
};

bool hasYamlExtension(const std::filesystem::path& path);

/// Whether a line of decoded text sets the key `image`.
bool hasImageKey(std::string_view text);

/// `folder` holds the file. Throws InputError, which names the key.
RosYaml parseRosYaml(std::string text, const std::filesystem::path& folder);

/// The image that a YAML file names, whatever else is wrong with it. Nothing if there is none to be found.
std::optional<std::filesystem::path> imageNamedBy(const std::filesystem::path& yaml);

/// A YAML file that names this image, in the same folder.
std::optional<std::filesystem::path> yamlBeside(const std::filesystem::path& image);

} // namespace astarscope
