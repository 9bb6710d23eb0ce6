#pragma once

#include "ui/plot/charts/chart_kinds.h"

namespace astarscope::ui {

Axis stepAxisOf(const Runs& runs, const PlotScales& scales, bool isLive = false);

/// Where the mark of a run that ran out of memory stands: at a position, and a number of bytes.
QPointF oomPlaceOf(const Run& run);

} // namespace astarscope::ui
