#pragma once

#include "ui/plot/memory_chart.h"

namespace astarscope::ui {

/// Whether any of the runs is a training run, whose plot is per epoch.
bool hasTraining(const Runs& runs);

/// Replaces all that is in `plot` with the memory per epoch of the training runs.
void buildEpochChart(QCustomPlot& plot, const Runs& runs, bool logMemory, const ChartLook& look);

} // namespace astarscope::ui
