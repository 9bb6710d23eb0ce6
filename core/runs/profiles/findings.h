#pragma once

#include "core/runs/profiles/explanation.h"

// The verdicts that a run and a snapshot word alike.

namespace astarscope {

/// `evidence` completes "Retention: …".
Finding retentionFinding(std::string_view evidence);

/// There must be a holder.
Finding growthFinding(const std::vector<Holder>& holders, std::int32_t steps);

void putLargestFirst(std::vector<Holder>& holders);

} // namespace astarscope
