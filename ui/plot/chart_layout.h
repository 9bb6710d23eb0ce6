#pragma once

#include "ui/plot/chart.h"
#include "ui/widgets/text_box.h"

namespace astarscope::ui {

/// A chart with a place for everything, in pixels. No text touches another, a line or a mark.
struct ChartLayout {
    struct Swatch {
        QLineF line;
        Stroke stroke;
    };

    ChartLook look;
    QRect frame; ///< Between the axes. Empty if there is nothing to plot, or no room.
    Axis x;
    Axis y;
    std::vector<double> xTicks; ///< As fractions of the axes.
    std::vector<double> yTicks;
    std::vector<Curve> curves;    ///< Cut to the frame. NaN marks a gap.
    std::vector<Swatch> swatches; ///< The legend's, and the lines that lead to distant labels.
    std::vector<TextBox> texts;
    double legendHeight = 0;

    QPointF pixelOf(QPointF point) const;
};

ChartLayout layOut(Chart chart, const ChartLook& look);

} // namespace astarscope::ui
