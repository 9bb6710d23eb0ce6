#pragma once

#include "core/search/shared/batch.h"

#include <span>

// The dense engine's passes over one whole map.

namespace astarscope::cpu {

/// The first cell with the lowest key.
std::int32_t lowestCell(std::span<const Key> keys);

void writeWeights(std::span<const Key> keys, Key lowest, double temperature, float* weights);

/// Adds `repeats` times p * (G - m) to each cell's sum, taking G as 0 at `mutedCell`.
void accumulateFrame(std::span<const float> weights, const float* upstream, std::int32_t mutedCell,
                     double repeats, double* sums);

} // namespace astarscope::cpu
