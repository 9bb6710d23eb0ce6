#pragma once

#include "core/jobs/published_forecast.h"
#include "core/records/records.h"

#include <optional>

namespace astarscope {

/// All that a search job's memory depends on.
struct JobShape {
    GridSize size;
    SearchOptions options;
    Loss loss = Loss::None;
    bool hasCost = false;
    std::int64_t encoderBytes = 0; ///< Reserved by an encoder, and given back before the search.
    bool hasHeuristic = false;
};

JobShape shapeOf(const SearchStart& search);

/// What a forecast adds for a training: an epoch on the largest of its maps.
struct TrainingForecast {
    EncoderKind encoder = EncoderKind::Cnn;
    std::int64_t batch = 0;
    std::int64_t chunk = 0; ///< What a batch is split into; 0 if not even one map fits.
    std::int64_t peakAllocatedBytes = 0;
    std::int64_t bytesPerBatch = 0; ///< What each batch leaves behind.
};

/// The projected memory of one of our jobs, in bytes, if its searches take `steps` steps.
struct Forecast {
    JobShape shape;
    std::int64_t budget = 0; ///< The only limit, so that a forecast can stand for another machine's card.
    std::int32_t steps = 0;
    std::int64_t fixedBytes = 0; ///< Allocated before the first step.
    std::int64_t reservedAtStart = 0;
    std::int64_t bytesPerStep = 0;
    std::int64_t reservedBytes = 0; ///< The budget that one map needs, or one chunk of a training.
    /// The same, even if a cost map keeps most cells open at once. That enlarges only a sparse search.
    std::int64_t mostReservedBytes = 0;
    std::optional<std::int32_t> oomStep; ///< The step that will not fit, if it is within `steps`.
    std::int64_t largestBatch = 0;       ///< How many such maps fit at once.

    std::optional<TrainingForecast> training;
    /// For the same maps, encoder and batch. Only Neural A* with its backward pass has a published form.
    std::optional<PublishedForecast> published;
};

/// Without `steps`, it assumes the longest search that the options allow.
Forecast forecast(const JobShape& shape, std::int64_t budget,
                  std::optional<std::int32_t> steps = std::nullopt);

/// "AstarScope's dense engine keeps 313 KiB a step; 256 MiB runs out near step 740."
std::string summarise(const Forecast& forecast);
/// Likewise for the published code. Empty if the job has no published form.
std::string summarisePublished(const Forecast& forecast);

} // namespace astarscope
