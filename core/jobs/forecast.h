// Public API.
#pragma once

#include "core/runs/records.h"

#include <optional>

namespace astarscope {

/// All that a search job's memory depends on.
struct JobShape {
    GridSize size;
    SearchOptions options;
    Loss loss = Loss::None;
    bool hasCost = false;
    std::int64_t encoderBytes =
        0; ///< Reserved by an encoder that runs first, and given back before the search.
    bool hasHeuristic = false;
};

JobShape shapeOf(const SearchStart& search);

/// Projected memory, in bytes, if the search takes `steps` steps.
struct Forecast {
    std::int32_t steps = 0;
    std::int64_t fixedBytes = 0; ///< Allocated before the first step.
    std::int64_t reservedAtStart = 0;
    std::int64_t bytesPerStep = 0;
    std::int64_t publishedBytesPerStep = 0; ///< What the published code keeps: 16 bytes a cell.
    std::int64_t reservedBytes = 0;         ///< The budget that one map needs.
    /// The same, even if a cost map keeps most cells open at once. That enlarges only a sparse search.
    std::int64_t mostReservedBytes = 0;
    std::optional<std::int32_t> oomStep; ///< The step that will not fit, if it is within `steps`.
    std::int64_t largestBatch = 0;       ///< How many such maps fit at once.
    std::int64_t encoderBytes = 0;
};

/// Plays the job's requests to an allocator that has no memory behind it, so rounding and the unused ends
/// of segments are counted. Without `steps`, it assumes the longest search that the options allow.
Forecast forecast(const JobShape& shape, std::int64_t budget,
                  std::optional<std::int32_t> steps = std::nullopt);

/// "Dense keeps 313 KiB a step; 256 MiB runs out near step 740."
std::string summarise(const Forecast& forecast, const JobShape& shape, std::int64_t budget);

} // namespace astarscope
