#pragma once

#include "ui/plot/chart_layout.h"

#include <memory>

class QCustomPlot;
class QPaintDevice;

namespace astarscope::ui {

/// Draws all of a chart but its text. It works through a widget, so only the UI thread may have one.
class PlotPainter {
public:
    enum class Medium { Screen, Paper };

    PlotPainter();
    ~PlotPainter();

    void paint(QPaintDevice& device, const ChartLayout& layout, Medium medium);

private:
    std::unique_ptr<QCustomPlot> m_plot;
};

} // namespace astarscope::ui
