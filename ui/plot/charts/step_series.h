#pragma once

#include "core/records/memory_timeline.h"
#include "ui/plot/axis.h"

namespace astarscope::ui {

/// The samples to draw along the axis as far as `lastPosition`, each holding until the next.
/// Of each column it keeps only the lowest, the highest and the last, so no peak is lost.
std::vector<MemorySample> reduceForPlot(const MemoryTimeline& memory, const Axis& axis, int columns,
                                        std::int32_t lastPosition);

} // namespace astarscope::ui
