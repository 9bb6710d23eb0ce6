#pragma once

#include "core/records/run.h"

namespace astarscope {

/// By how many bytes an epoch what is left at the epochs' ends has grown, if it keeps growing.
std::optional<std::int64_t> retainedPerEpoch(const Run& run);

/// "Epoch 3: loss 0.0243, validation 0.0223, Opt 15.0, …; peak 167 MiB, 3.63 MiB held at the end; 15.6 s"
std::string describe(const EpochEnd& epoch);

} // namespace astarscope
