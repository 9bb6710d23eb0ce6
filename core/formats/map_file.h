#pragma once

#include "core/maps/occupancy_map.h"
#include "core/maps/world_frame.h"
#include "core/search/search.h"

#include <filesystem>
#include <optional>
#include <string>

// Maps in every format that docs/reference/map-formats.md lists. Each function throws FileError or
// InputError, with the path and the cause.

namespace astarscope {

constexpr std::uint64_t mostMapFileBytes = 1 << 30;

/// What the numbers in a map mean.
enum class Values : std::uint8_t {
    Mask,      ///< 0 is a wall, and any other is free.
    Ros,       ///< Occupancy from 0 to 100; any other is unknown.
    Occupancy, ///< The probability of a wall.
    Free,      ///< The probability of free space.
    Grey,      ///< The pixels of an image.
    Weights,   ///< The cost of a cell, which is infinite or negative for a wall.
};

constexpr Names<6> enumNames(Values)
{
    return {"mask", "ros", "occupancy", "free", "grey", "weights"};
}

struct MapOptions {
    bool invert = false;             ///< Free cells and walls change places.
    std::optional<double> threshold; ///< The least brightness that is free, from 0 to 1; the rest is wall.
    std::optional<GridSize> resize;
    bool unknownIsFree = false;
    std::int64_t index = 0;           ///< Which map of a stack.
    std::string array;                ///< Which member of an .npz; chosen by itself if empty.
    std::optional<Values> values;     ///< Told from the numbers themselves if unset.
    std::optional<double> gradedCost; ///< A graded cell costs 1 plus this times its occupancy, from 0 to 1.
    /// If set, a file is a picture with this many pixels across each cell, all of which are free.
    std::optional<int> tile;

    friend bool operator==(const MapOptions&, const MapOptions&) = default;
};

struct MapReading {
    OccupancyMap map;
    std::string format; ///< What the file turned out to be: "PNG, 8-bit grey".
    std::string rule;   ///< How its values became cells; it follows the words "Read by".
    std::vector<std::string> warnings;
    std::optional<WorldFrame> frame;
    std::int64_t count = 1;          ///< Of the maps in the stack.
    std::vector<std::string> arrays; ///< The members of an .npz that hold maps.
    std::optional<Values> values;    ///< Unset for a ROS YAML or MovingAI map, which has a rule of its own.
    std::optional<std::uint64_t> fingerprint; ///< Of the map as it is stored, if the options have changed it.

    // Of a picture, if the problems.csv beside it states them.
    std::optional<Endpoints> ends;
    std::vector<std::int32_t> demonstration;
};

/// A map with no free cell is returned like any other, so that it can be shown.
MapReading readMap(const std::filesystem::path& path, const MapOptions& options = {});

/// Every map of a stack, or the one map of any other file. `options.index` and `tile` are not used.
std::vector<MapReading> readAllMaps(const std::filesystem::path& path, MapOptions options = {});

/// In lower case: ".png" and so on.
std::vector<std::string_view> mapExtensions();

/// The maps directly in a folder, sorted. A ROS map is listed once, by its YAML.
std::vector<std::filesystem::path> listMaps(const std::filesystem::path& folder);

/// Writes a PNG that reads back as the same walls, free cells and unknown cells.
void writeMapImage(const std::filesystem::path& path, const OccupancyMap& map);

} // namespace astarscope
