#pragma once

#include "core/maps/dataset.h"

#include <array>
#include <filesystem>

namespace astarscope {

/// One split in the layout of planning-datasets, which the published Neural A* trains on. Its archive holds
/// these four arrays for training, for validation and for testing, as `arr_0` to `arr_11`.
struct PlanningArrays {
    /// Our direction for each of its moves: N, E, W, S, NE, NW, SE, SW.
    static constexpr std::array<std::uint8_t, 8> directionOfMove{1, 4, 3, 6, 2, 0, 7, 5};

    std::int64_t count = 0;
    GridSize size;
    std::vector<std::uint8_t> maps;     ///< (N, H, W), with 1 for a passable cell.
    std::vector<std::uint8_t> goals;    ///< (N, 1, H, W), one-hot.
    std::vector<std::uint8_t> policies; ///< (N, 8, 1, H, W): the one-hot first move of a shortest path.
    /// (N, 1, H, W): minus the distance to the goal, and less than any of those where there is no path.
    std::vector<float> distances;

    /// Of the four arrays, in that order.
    std::array<std::vector<std::int64_t>, 4> shapes() const;
};

/// For training, validation and testing. Throws InputError for pictures, and for maps of different sizes.
std::array<PlanningArrays, 3> planningArraysOf(const Dataset& data);

/// The ZIP comment of an archive that holds them, by which a data set of ours is told from a downloaded one.
constexpr std::string_view planningArchiveMark = "AstarScope data set";

/// Throws ForeignFile if a file without that mark is there.
void checkPlanningArchiveMayReplace(const std::filesystem::path& path);

} // namespace astarscope
