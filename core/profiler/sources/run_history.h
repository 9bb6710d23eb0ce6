#pragma once

#include "core/profiler/memory_history.h"
#include "core/records/run.h"

namespace astarscope {

/// Of a search or a training of our own, or of a program that the Python package recorded.
MemoryHistory historyOfRun(const Run& run);

/// By the device's own figure, which on a CPU is that of the whole process.
Leftovers leftAfterEpochs(const Run& run);

} // namespace astarscope
