#pragma once

#include "core/networks/optimiser.h"

#include <optional>

namespace astarscope {

/// What the published PyTorch code of Neural A* would take for a forward and a backward pass, in bytes.
struct PublishedForecast {
    std::int32_t steps = 0;      ///< Of the batch's longest search, which all its maps pay for.
    std::int64_t fixedBytes = 0; ///< Allocated by the first step.
    std::int64_t bytesPerStep = 0;
    std::int64_t peakAllocatedBytes = 0;
    /// By PyTorch's allocator. A GPU's context and cuDNN's scratch come on top.
    std::int64_t reservedBytes = 0;
    std::optional<std::int32_t> oomStep; ///< The step that will not fit; 0 for the encoder.
    std::int64_t largestBatch = 0;
};

struct PublishedJob {
    GridSize size;
    std::int64_t maps = 1;
    std::int32_t steps = 0;
    const Model* encoder = nullptr; ///< Null for the search alone.
    std::optional<OptimiserKind> optimiser;
};

PublishedForecast forecastPublished(PublishedJob job, std::int64_t budget);

/// For each map and step.
std::int64_t publishedBytesPerStep(GridSize size);

} // namespace astarscope
