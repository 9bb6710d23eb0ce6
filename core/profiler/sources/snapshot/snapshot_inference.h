#pragma once

#include "core/profiler/replay/allocation_trace.h"
#include "core/profiler/sources/snapshot/snapshot.h"

// What a snapshot does not say, but that follows from the lifetimes of its segments and blocks.

namespace astarscope {

/// An event has only the size that was requested, but a block also takes a remainder too small to split off.
void restoreBlockSizes(Snapshot& snapshot);

/// Sets each one's `wasSurvived`.
void judgeOoms(Snapshot& snapshot);

/// Up to the OOM that ended the program, and with the request that failed there.
AllocationTrace allocationsOf(const Snapshot& snapshot);

} // namespace astarscope
