#pragma once

#include "ui/plot/plot_painter.h"

#include <QWidget>

namespace astarscope::ui {

/// A chart in a widget, with a cursor and a band over it that move without the chart being drawn again.
class LivePlot : public QWidget {
    Q_OBJECT

public:
    LivePlot();

    const ChartLayout& chart() const;

    /// Between the axes' values and the widget's pixels.
    QPointF pixelOf(QPointF point) const { return chart().pixelOf(point); }
    double positionAt(double x) const;

protected:
    /// Asked for when it is next needed after invalidate(), or a change of size or theme.
    virtual Chart build(const ChartLook& look) const = 0;
    void invalidate();

    void setCursorLine(std::optional<double> position);
    void setBand(std::optional<std::pair<double, double>> band);

    void paintEvent(QPaintEvent* event) override;

private:
    void redraw();

    PlotPainter m_painter;
    mutable std::optional<ChartLayout> m_chart;
    mutable bool m_isPictureStale = true;
    QImage m_picture;
    std::optional<double> m_cursor;
    std::optional<std::pair<double, double>> m_band;
};

} // namespace astarscope::ui
