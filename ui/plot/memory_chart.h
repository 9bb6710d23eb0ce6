#pragma once

#include "ui/model/runs/run_facts.h"
#include "ui/plot/chart_look.h"
#include "ui/plot/plot_scales.h"
#include "ui/plot/step_series.h"

#include <QPointF>

namespace astarscope::ui {

/// Replaces all that is in `plot` with the memory per step of the runs, as far as `uncovered`.
/// The window and the exports both draw through this.
/// Returns the bytes in a unit of its vertical axis.
double buildMemoryChart(QCustomPlot& plot, const Runs& runs, std::int32_t uncovered, const PlotScales& scales,
                        const ChartLook& look);

StepAxis stepAxisOf(const Runs& runs, const PlotScales& scales);

/// Where the mark of a run that ran out of memory stands: at a position, and a number of bytes.
QPointF oomPlaceOf(const Run& run);

} // namespace astarscope::ui
