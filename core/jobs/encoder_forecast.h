#pragma once

#include "core/jobs/forecast.h"
#include "core/jobs/search_job.h"
#include "core/jobs/training_job.h"

// Forecasts that count an encoder. They run the job's own code on a phantom of its device, which takes no
// memory.

namespace astarscope {

/// Reserved for one map's costs: within the budget if that can be done, and otherwise with no limit.
std::int64_t encoderReserve(const std::shared_ptr<const Model>& model, GridSize size, Device& device,
                            std::int64_t budget);

/// With a model, `largestBatch` is what training that model would fit.
Forecast forecast(const SearchJob& job, Device& device, std::int64_t budget);

/// If every search runs to its step limit. If nothing fits, the bytes are those of one map with no limit.
Forecast forecast(const TrainingJob& job, Device& device, std::int64_t budget);

} // namespace astarscope
