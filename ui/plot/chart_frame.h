#pragma once

#include "ui/plot/memory_chart.h"
#include "ui/plot/step_series.h"

class QCPAbstractPlottable;
class QCPScatterStyle;

namespace astarscope::ui {

struct MemoryAxis {
    double lowest = 0; ///< In bytes, as is `highest`.
    double highest = 1;
    bool isLogarithmic = false;
    QString title;

    /// The bytes in one unit of the axis: a KiB, a MiB or a GiB.
    double unit() const;
};

/// Empties the plot, and sets its colours, fonts and axes.
void resetFrame(QCustomPlot& plot, const StepAxis& steps, const MemoryAxis& memory, const ChartLook& look);

QCPScatterStyle oomMark(const ChartLook& look);

/// Puts a legend under the axes, in as many columns as fit.
void addLegend(QCustomPlot& plot, const std::vector<QCPAbstractPlottable*>& entries, const ChartLook& look);

} // namespace astarscope::ui
