#pragma once

#include "core/maps/generator.h"
#include "core/search/search.h"

#include <cmath>

namespace astarscope {

/// A batch of problems in host memory, with an upstream gradient.
struct HostBatch {
    GridSize size;
    std::vector<Endpoints> endpoints;
    std::vector<std::uint8_t> passable;
    std::vector<float> cost; ///< Empty for unit costs.
    std::vector<float> upstream;
    std::vector<float> heuristic; ///< Empty for the usual one.
};

/// Generated maps with their default endpoints, costs drawn from 0 to `largestCost` (all 1 if that is 0),
/// and an upstream gradient drawn from -1 to 1.
HostBatch sampleBatch(MapKind kind, GridSize size, int maps, double largestCost, std::uint64_t seed);

struct Solution {
    std::vector<SearchStatus> statuses;
    std::vector<Trace> traces;
    std::vector<std::uint8_t> histories;
    std::vector<std::uint8_t> paths;
    std::vector<float> gradient; ///< Empty without `saveForBackward`.

    // These leave out the copies to and from the host.
    double forwardSeconds = 0;
    double backwardSeconds = 0;

    std::int64_t totalSteps() const;
};

/// Runs a whole search, and its backward pass if the options save for one.
Solution solve(Device& device, Allocator& allocator, const HostBatch& batch, const SearchOptions& options);

/// The L2 norm of the difference over that of `expected`.
template <class Actual, class Expected>
double relativeError(const Actual& actual, const Expected& expected)
{
    double difference = 0;
    double norm = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const double wanted = expected[i];
        difference += (actual.at(i) - wanted) * (actual.at(i) - wanted);
        norm += wanted * wanted;
    }
    return difference == 0 ? 0 : std::sqrt(difference / norm);
}

} // namespace astarscope
