#pragma once

#include "ui/model/runs/run_facts.h"
#include "ui/plot/chart_look.h"

// Each replaces all that is in `plot` with a chart of training runs, epoch by epoch.
namespace astarscope::ui {

/// Returns the bytes in a unit of its vertical axis.
double buildEpochChart(QCustomPlot& plot, const Runs& trainings, bool logMemory, const ChartLook& look);

void buildLossChart(QCustomPlot& plot, const Runs& trainings, const ChartLook& look);

/// Opt, Exp and Hmean on the validation maps.
void buildScoreChart(QCustomPlot& plot, const Runs& trainings, const ChartLook& look);

} // namespace astarscope::ui
