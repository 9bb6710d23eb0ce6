#pragma once

#include <filesystem>
#include <vector>

namespace astarscope {

/// The visible files directly in a folder, sorted. A file that only serves a map is in neither list: the
/// image of a ROS YAML, a scenario, a table of problems or an exported path.
struct FolderListing {
    std::vector<std::filesystem::path> maps; ///< Meant as maps, though they may not be readable.
    std::vector<std::filesystem::path> others;
};

/// Throws FileError.
FolderListing listFolder(const std::filesystem::path& folder);

} // namespace astarscope
