#pragma once

#include "core/runs/profiles/profile.h"
#include "core/runs/run.h"

// The evidence that a training keeps memory from batch to batch. docs/profiling.md has the rules.

namespace astarscope {

/// Whether what is left after each of some periods rises steadily, and by more than the noise in it.
bool pilesUp(const std::vector<std::int64_t>& floors);

/// Fewer cannot show that.
constexpr std::size_t fewestBatches = 5;

/// By how many bytes an epoch the device's own figure rises, if it does so steadily.
std::optional<std::int64_t> floorGrowth(const Run& run);

/// Whether the floor has risen, but over too few epochs to tell that from a warm-up.
bool mayBeWarmingUp(const Run& run);

/// The latest state of the line whose traced tensors pile up most. Null if none do.
const LineMemory* retainingLine(const Run& run);

/// Whether enough batches were traced for retainingLine to have found one, or the last left no more.
bool hasEnoughTracedBatches(const Run& run);

} // namespace astarscope
