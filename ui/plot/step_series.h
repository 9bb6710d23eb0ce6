#pragma once

#include "core/runs/memory_timeline.h"

namespace astarscope::ui {

/// A plot's axis of steps, cut into columns about a pixel wide.
struct StepAxis {
    double last = 1;
    bool isLogarithmic = false;
    int columns = 1;
    const char* title = "Step";

    double first() const { return isLogarithmic ? 1 : 0; }

    /// The position at a fraction of the axis's length.
    double at(double fraction) const;
};

/// The samples to draw from the axis's start to `lastPosition`, both included, each holding until the next.
/// Of each column it keeps only the lowest, the highest and the last, so no peak is lost.
std::vector<MemorySample> reduceForPlot(const MemoryTimeline& memory, const StepAxis& axis,
                                        std::int32_t lastPosition);

} // namespace astarscope::ui
