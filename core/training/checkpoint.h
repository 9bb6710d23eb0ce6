#pragma once

#include "core/networks/optimiser.h"

namespace astarscope {

/// All that training needs to go on from the end of an epoch. Random numbers are not among it, since each
/// epoch's follow from the seed.
struct Checkpoint {
    Model model;
    Optimiser::State optimiser;
    std::string recipe; ///< The settings and the data that it came from, in words.
    int epoch = 0;
    std::int64_t chunk = 0;
    int bestEpoch = 0;
    float bestHmean = 0;
    /// Those that decide the weights, by their flags' names. If there are none, `recipe` speaks for them.
    std::map<std::string, std::string> settings;
    std::map<std::string, std::string> digests; ///< Of each part of the data.
    /// Where Hmean does not pick the best epoch: the chamfer distance on pictures, or a guide's loss.
    std::optional<float> bestError;
};

} // namespace astarscope
