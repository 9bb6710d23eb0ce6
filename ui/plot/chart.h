#pragma once

#include "ui/plot/axis.h"
#include "ui/widgets/colours.h"

#include <QFont>
#include <QLineF>
#include <QPolygonF>

namespace astarscope::ui {

/// How a chart is to look, on the screen or on paper.
struct ChartLook {
    QFont font;
    const Colours* colours = &lightColours;
    double lineWidth = 2;
    QSize size;
    bool isCompact = false; ///< The lower axis's title then shares a row with the legend.
};

struct Stroke {
    enum class Mark : std::uint8_t { None, Disc, Triangle, Square, Cross, Spot };

    QColor colour;
    double weight = 1; ///< In line widths.
    Qt::PenStyle style = Qt::SolidLine;
    Mark mark = Mark::None;
    bool isArea = false; ///< Filled down to the axis, and without a line.
};

struct Curve {
    QPolygonF points; ///< From left to right.
    Stroke stroke;
    bool isStepped = false; ///< Each value holds until the next.
};

struct Label {
    QStringList texts; ///< The first that finds room is used.
    QPolygonF anchors; ///< Places on what it names, the best first.
    QColor colour;
    Qt::Alignment side = Qt::AlignTop; ///< Of the anchor, where it would like to be.
    /// If set, it may stand further off, and the legend takes it if there is no room and this has a colour.
    /// Otherwise it keeps to its side.
    std::optional<Stroke> ifLeftOut;
    bool takesAnySide = false; ///< Even so.
};

struct LegendEntry {
    QString name;
    Stroke stroke;
};

/// What a plot shows, in the axes' values and with no thought of pixels. Any thread can make one.
struct Chart {
    Axis x;
    Axis y;
    std::vector<Curve> curves; ///< From back to front.
    std::vector<Label> labels; ///< The most important first, as is the legend.
    std::vector<LegendEntry> legend;
    QString emptyText; ///< Shown in place of the axes if there are no curves.
};

} // namespace astarscope::ui
