#pragma once

#include "ui/model/run_facts.h"
#include "ui/plot/plot_scales.h"

#include <QColor>
#include <QFont>
#include <QSize>

class QCustomPlot;

namespace astarscope::ui {

struct ChartLook {
    QFont font;
    QColor paper = Qt::white;
    QColor ink = Qt::black;
    double lineWidth = 1.6;
    QSize size;           ///< At which it will be drawn.
    double sharpness = 1; ///< Output pixels to each of its own.
};

/// Replaces all that is in `plot` with the memory per step of the runs, as far as `uncovered`.
/// The window and the exports both draw through this.
void buildMemoryChart(QCustomPlot& plot, const Runs& runs, std::int32_t uncovered, const PlotScales& scales,
                      const ChartLook& look);

bool usesLogSteps(const Runs& runs, const PlotScales& scales);

} // namespace astarscope::ui
