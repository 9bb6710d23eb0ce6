#pragma once

#include "core/runs/profiles/explanation.h"
#include "core/runs/profiles/line_timeline.h"

namespace astarscope {

/// Of a timeline that has a snapshot. docs/profiling.md has the rules.
Explanation explainSnapshot(const LineTimeline& timeline);

} // namespace astarscope
