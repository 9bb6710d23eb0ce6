#pragma once

#include <filesystem>
#include <map>
#include <string_view>
#include <vector>

namespace astarscope {

/// What is visible directly in a folder, sorted. The image of a ROS YAML is part of that map, and not listed.
struct FolderListing {
    std::vector<std::filesystem::path> maps; ///< Meant as maps, though they may not be readable.
    std::map<std::filesystem::path, std::string_view> others; ///< With the reason why each is no map.
    std::vector<std::filesystem::path> subfolders;
};

/// Throws FileError.
FolderListing listFolder(const std::filesystem::path& folder);

} // namespace astarscope
