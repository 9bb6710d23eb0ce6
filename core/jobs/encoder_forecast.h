#pragma once

#include "core/jobs/forecast.h"
#include "core/jobs/search_job.h"
#include "core/jobs/training_job.h"

// Forecasts that count an encoder. They run the job's own code on a phantom of its device, which takes no
// memory.

namespace astarscope {

/// Reserved for one map's costs: within the budget if that can be done, and otherwise with no limit.
std::int64_t encoderReserve(const Model& model, GridSize size, Device& device, std::int64_t budget);

/// With a model, `largestBatch` is what training that model would fit.
Forecast forecast(const SearchJob& job, Device& device, std::int64_t budget);

/// Of an epoch on the largest of the maps, if every search runs to its step limit.
struct TrainingForecast {
    GridSize size;
    std::int64_t chunk = 0;        ///< What a batch is split into; 0 if not even one map fits.
    std::int64_t largestBatch = 0; ///< That fits without splitting.
    /// Within the budget; or, if nothing fits, for one map with no limit. The same goes for the next two.
    std::int64_t reservedBytes = 0;
    std::int64_t peakAllocatedBytes = 0;
    std::int64_t bytesPerBatch = 0; ///< What each batch leaves behind.
};

TrainingForecast forecast(const TrainingJob& job, Device& device, std::int64_t budget);

std::string summarise(const TrainingForecast& forecast, const TrainingJob& job, std::int64_t budget);

} // namespace astarscope
