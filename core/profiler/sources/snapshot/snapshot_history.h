#pragma once

#include "core/profiler/memory_history.h"
#include "core/records/run.h"

namespace astarscope {

/// Of a run for which snapshotOf() is not null.
MemoryHistory historyOfSnapshot(const Run& run);

} // namespace astarscope
