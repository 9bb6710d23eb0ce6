#pragma once

#include "core/search/shared/map_replay.h"

// One map's share of the SearchKernels functions with the same names.

namespace astarscope::cpu {

void advanceSparse(const Batch& batch, const Frontier& frontier, int map, std::int32_t untilStep);

void replaySparse(const Batch& batch, const Ledgers& ledgers, const Gradients& gradients, int map,
                  std::int32_t fromStep, std::int32_t untilStep);

} // namespace astarscope::cpu
