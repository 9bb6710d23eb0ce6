#pragma once

#include "core/profiler/memory_history.h"
#include "core/records/run.h"

namespace astarscope {

/// Adds what a traced program's profiles tell to a history that has the device's own figures.
void addTrace(const Run& run, MemoryHistory& history);

/// A run for each further device that a traced program used, with the periods that were traced.
std::vector<Run> otherDevicesOf(const Run& run);

} // namespace astarscope
