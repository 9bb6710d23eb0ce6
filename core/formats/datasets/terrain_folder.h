#pragma once

#include "core/maps/occupancy_map.h"

#include <filesystem>

namespace astarscope {

/// Writes painted terrain as a data set: each picture, its true costs, the cheapest path from corner to
/// corner, and a problems.csv that names them. Throws FileError or InputError.
class TerrainFolder {
public:
    /// Refuses a folder that holds a problems.csv of another kind.
    explicit TerrainFolder(std::filesystem::path folder);

    /// `picture` is the file name of a PNG.
    void add(const std::string& picture, const OccupancyMap& terrain);
    void finish() const;

private:
    std::filesystem::path m_folder;
    std::string m_table;
};

} // namespace astarscope
