// Public API.
#pragma once

#include "core/runs/run.h"

namespace astarscope {

/// Tells memory that is kept from epoch to epoch from memory that is only needed at the peak, going by a
/// training run's records alone.
std::string verdictOnTraining(const Run& run);

} // namespace astarscope
