#pragma once

#include "core/planners/solving/tasks.h"

namespace astarscope {

/// What a training would be given, to be looked at before it runs.
struct DataOverview {
    struct Sample {
        std::string name;
        OccupancyMap map;
        Endpoints ends;
        std::vector<std::int32_t> target; ///< The cells that the search's history is trained towards.
    };

    std::int64_t train = 0; ///< Maps, as are the next two.
    std::int64_t validation = 0;
    std::int64_t test = 0;
    std::string sizes; ///< "400x200", or "3 sizes, from 32x32 to 400x200".
    std::vector<Sample> samples;
    /// All that a forecast needs of the data: the largest map, as often as there are maps of its size.
    Dataset largestMaps;
    std::vector<std::string> skipped;
    std::vector<std::string> warnings;

    /// "300 maps of 400x200"
    std::string summary() const;
};

/// The samples are spread over the training maps, and are the same each time.
DataOverview overviewOf(const Dataset& data);

} // namespace astarscope
