#pragma once

#include "core/profiler/line_timeline.h"
#include "core/records/run.h"

namespace astarscope {

/// A search of our own along its steps, with the owners of its buffers in the place of source lines.
LineTimeline timelineOfOwners(const Run& search);

} // namespace astarscope
