#include "ui/plot/chart_frame.h"

#include "core/memory/size_rules.h"
#include "ui/common/wording.h"
#include "ui/plot/step_graph.h"
#include "ui/widgets/palette.h"

#include <qcustomplot.h>

namespace astarscope::ui {
namespace {

/// Writes 10,000 and 0.01 where QCustomPlot would write exponents.
template <class Ticker>
class PlainTicker final : public Ticker {
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        return std::abs(tick) >= 1000 ? textOf(groupDigits(std::llround(tick))) : textOf(tick);
    }
};

void styleAxis(QCPAxis& axis, const QString& title, bool isLogarithmic, QCPRange range, int tickCount,
               const ChartLook& look)
{
    QSharedPointer<QCPAxisTicker> ticker;
    if (isLogarithmic) {
        ticker.reset(new PlainTicker<QCPAxisTickerLog>);
    } else if (range.size() < 5 * tickCount && axis.orientation() == Qt::Horizontal) {
        auto* const whole = new PlainTicker<QCPAxisTickerFixed>; // There are no half steps.
        whole->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
        ticker.reset(whole);
    } else {
        ticker.reset(new PlainTicker<QCPAxisTicker>);
        ticker->setTickStepStrategy(QCPAxisTicker::tssReadability);
    }
    ticker->setTickCount(isLogarithmic ? 2 * tickCount : tickCount);
    axis.setTicker(ticker);
    axis.setScaleType(isLogarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis.setRange(range);
    axis.setLabel(title);
    axis.setLabelPadding(2);
    axis.setLabelFont(look.font);
    axis.setTickLabelFont(look.font);
    axis.setLabelColor(look.ink);
    axis.setTickLabelColor(look.ink);

    const QPen pen(look.ink, 0.8);
    axis.setBasePen(pen);
    axis.setTickPen(pen);
    axis.setSubTickPen(pen);
    axis.setTickLength(0, 4);
    axis.setSubTicks(isLogarithmic);
    axis.setSubTickLength(0, 2);
    axis.grid()->setPen(
        QPen(look.paper.lightness() > 128 ? look.paper.darker(110) : look.paper.lighter(150), 0.8));
    axis.grid()->setZeroLinePen(Qt::NoPen);
}

} // namespace

void MemoryExtent::include(std::int64_t floor, std::int64_t peak, std::int64_t budget, MemoryKind kind,
                           bool budgetMatters)
{
    const bool showsBudget = budgetMatters || budget / 8 <= peak;
    m_highest = std::max(m_highest, static_cast<double>(showsBudget ? std::max(budget, peak) : peak));
    m_lowest = std::min(m_lowest, std::max(1024.0, static_cast<double>(floor)));
    m_kinds.insert(kind);
}

ValueAxis MemoryExtent::axis(bool isLogarithmic) const
{
    const QString title = m_kinds.size() == 1 ? capitalised(textOf(nameOf(*m_kinds.begin())))
                          : m_kinds.empty()   ? "Memory"
                                              : "Host and GPU memory";
    if (isLogarithmic)
        return {std::min(m_lowest, m_highest) / 8, m_highest * 4, true, title, "MiB, log", mebibyte};
    const std::int64_t unit = m_highest >= 2 * gibibyte   ? gibibyte
                              : m_highest >= 2 * mebibyte ? mebibyte
                                                          : kibibyte;
    return {0,
            m_highest * 1.08,
            false,
            title,
            textOf(formatBytes(unit)).section(' ', 1),
            static_cast<double>(unit)};
}

ChartFrame::ChartFrame(QCustomPlot& plot, const StepAxis& steps, ValueAxis values, const ChartLook& look)
    : m_plot(plot), m_steps(steps), m_values(std::move(values)), m_look(look)
{
    const int lineHeight = QFontMetrics(look.font).height();
    plot.clearPlottables();
    plot.clearItems();
    plot.setAutoAddPlottableToLegend(false);
    plot.setBackground(look.paper);
    plot.axisRect()->setMinimumMargins({4, lineHeight + 6, 3 * lineHeight / 2, 2});

    const bool lacksRoom = !look.isComplete && look.size.height() < 15 * lineHeight;
    styleAxis(
        *plot.xAxis, lacksRoom ? QString() : textOf(steps.title, steps.isLogarithmic ? " (log scale)" : ""),
        steps.isLogarithmic, {steps.first, steps.last}, std::clamp(look.size.width() / 100, 3, 8), look);
    const QString unit = look.size.height() < 18 * lineHeight ? "\n(%1)" : " (%1)";
    styleAxis(*plot.yAxis, m_values.title + (m_values.unitName.isEmpty() ? "" : unit.arg(m_values.unitName)),
              m_values.isLogarithmic, {m_values.lowest / m_values.unit, m_values.highest / m_values.unit},
              std::clamp(look.size.height() / 55, 3, 7), look);
}

/// Clamped, because SVG output is not clipped to the axes.
QPointF ChartFrame::inUnits(QPointF point) const
{
    return {std::clamp(point.x(), m_steps.first, m_steps.last),
            std::clamp(point.y(), m_values.lowest, m_values.highest) / m_values.unit};
}

QCPGraph* ChartFrame::addLine(const QPolygonF& points, const QPen& pen, Shape shape)
{
    QVector<QCPGraphData> data;
    for (const QPointF point : points)
        data.append({inUnits(point).x(), inUnits(point).y()});
    QCPGraph* const graph = shape == Shape::Steps ? addStepGraph(m_plot) : m_plot.addGraph();
    graph->data()->set(data, true);
    graph->setPen(pen);
    graph->setAdaptiveSampling(false);
    constexpr std::array marks{QCPScatterStyle::ssNone, QCPScatterStyle::ssNone, QCPScatterStyle::ssDisc,
                               QCPScatterStyle::ssTriangle, QCPScatterStyle::ssSquare};
    if (points.size() <= m_look.size.width() / 12) // More marks would run together.
        graph->setScatterStyle(
            {marks.at(static_cast<std::size_t>(shape)), QPen(pen.color(), 1.2), Qt::NoBrush, 5});
    return graph;
}

QCPGraph* ChartFrame::addArea(const QPolygonF& top, const QColor& colour)
{
    QCPGraph* const area = addLine(top, Qt::NoPen, Shape::Steps);
    area->setBrush(colour);
    area->setAntialiasedFill(false);
    return area;
}

void ChartFrame::addBudget(std::int64_t budget)
{
    if (!m_budgets.insert(budget).second)
        return;
    const QString text = textOf("budget ", formatBytes(budget));
    const QPointF left(m_steps.first, static_cast<double>(budget));
    if (left.y() > m_values.highest)
        return addLabel({text + ", above the plot", left, Qt::AlignTop | Qt::AlignRight, m_look.ink});
    addLine({left, {m_steps.last, left.y()}}, QPen(m_look.ink, m_look.lineWidth / 1.6, Qt::DashLine),
            Shape::Straight);
    addLabel({text, left, Qt::AlignBottom | Qt::AlignRight, m_look.ink});
}

void ChartFrame::addOomMark(QPointF place, const QString& text)
{
    if (!m_steps.contains(place.x()))
        return;
    QCPGraph* const mark = addLine({place}, Qt::NoPen, Shape::Straight);
    mark->setScatterStyle(
        {QCPScatterStyle::ssCross, QPen(QColor(colours::alarm), 1.6 * m_look.lineWidth), Qt::NoBrush, 10});
    mark->setLayer("axes");
    addLabel({text, place, Qt::AlignTop, QColor(colours::alarm), true});
}

void ChartFrame::addLabel(PlotLabel label)
{
    if (!m_steps.contains(label.anchor.x()))
        return;
    label.anchor = inUnits(label.anchor);
    m_labels.push_back(std::move(label));
}

void ChartFrame::addToLegend(QCPGraph* graph, const QString& name)
{
    graph->setName(name);
    m_legend.push_back(graph);
}

void ChartFrame::finish()
{
    layOutLegend();
    placeLabels(m_plot, m_labels, m_look);
}

/// Under the axes, in as many columns as fit.
void ChartFrame::layOutLegend()
{
    QCPLegend& legend = *m_plot.legend;
    if (m_plot.plotLayout()->rowCount() == 1) {
        m_plot.plotLayout()->addElement(1, 0, &legend);
        m_plot.plotLayout()->setRowStretchFactor(1, 1e-6);
        m_plot.plotLayout()->setRowSpacing(0);
    }
    legend.simplify();
    legend.setVisible(true);
    legend.setMaximumSize(m_look.size); // An empty one would otherwise narrow the whole plot to nothing.
    legend.setBorderPen(Qt::NoPen);
    legend.setBrush(Qt::NoBrush);
    legend.setFont(m_look.font);
    legend.setTextColor(m_look.ink);
    legend.setIconSize(16, 14);
    legend.setIconTextPadding(8);
    legend.setRowSpacing(0);
    legend.setColumnSpacing(8);
    legend.setMargins({8, 2, 4, 4});

    const QFontMetrics metrics(m_look.font);
    const auto widthInColumns = [&](std::size_t columns) {
        std::vector<int> widths(columns);
        for (std::size_t i = 0; i < m_legend.size(); ++i)
            widths[i % columns] =
                std::max(widths[i % columns], metrics.horizontalAdvance(m_legend[i]->name()) + 36);
        return std::accumulate(widths.begin(), widths.end(), 8);
    };
    std::size_t columns = std::max<std::size_t>(m_legend.size(), 1);
    while (columns > 1 && widthInColumns(columns) > m_look.size.width())
        --columns;
    legend.setFillOrder(QCPLayoutGrid::foColumnsFirst, false);
    legend.setWrap(static_cast<int>(columns));
    const auto rows = static_cast<int>((m_legend.size() + columns - 1) / columns);
    if (!m_look.isComplete && rows > 1 && rows * metrics.height() > m_look.size.height() / 5)
        return;
    for (QCPGraph* entry : m_legend)
        entry->addToLegend();
}

} // namespace astarscope::ui
