#pragma once

#include "ui/plot/charts/chart_kinds.h"

namespace astarscope::ui {

/// Gathers what some runs need of an axis of bytes.
class MemoryExtent {
public:
    /// A distant budget would press the curves flat, so it counts only if it is near or `budgetMatters`.
    void include(const RunStart& start, std::int64_t floor, std::int64_t peak, bool budgetMatters);
    Axis axis(const PlotScales& scales) const;

private:
    double m_lowest = std::numeric_limits<double>::max();
    double m_highest = 1024;
    std::set<MemoryKind> m_kinds;
};

/// Whether two values lie far enough apart on the chart for an eye to tell.
bool areApart(const Chart& chart, double lower, double upper);

/// Areas from the largest owner in sight down, each with its entry in the legend.
void addOwnerStack(Chart& chart, const Colours& theme,
                   const std::vector<std::pair<double, OwnerBytes>>& samples, bool isStepped);

/// Each budget once, however many runs share it.
void addBudgets(Chart& chart, const ChartRequest& request);

void addOomMark(Chart& chart, const Colours& theme, QPointF place);

/// The end of a line, and then some places further back along it.
QPolygonF anchorsAlong(const Chart& chart, const QPolygonF& line, bool isStepped = false);

/// The run's name, short enough for the chart.
QString nameIn(const ChartRequest& request, const NamedRun& run);
QColor colourIn(const ChartRequest& request, const NamedRun& run);

/// The colour in which the legend explains a line that every run has.
QColor sharedColourIn(const ChartRequest& request);

} // namespace astarscope::ui
