#include "ui/plot/chart_frame.h"

#include "core/memory/size_rules.h"
#include "ui/palette.h"
#include "ui/wording.h"

#include <qcustomplot.h>

namespace astarscope::ui {
namespace {

/// Writes 10,000 and 0.01 where QCustomPlot would write exponents.
template <class Ticker>
class PlainTicker final : public Ticker {
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        return std::abs(tick) >= 1000 ? words(groupDigits(std::llround(tick))) : words(tick);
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

double MemoryAxis::unit() const
{
    if (isLogarithmic)
        return mebibyte;
    return static_cast<double>(highest >= 2 * gibibyte   ? gibibyte
                               : highest >= 2 * mebibyte ? mebibyte
                                                         : kibibyte);
}

void resetFrame(QCustomPlot& plot, const StepAxis& steps, const MemoryAxis& memory, const ChartLook& look)
{
    plot.clearPlottables();
    plot.clearItems();
    plot.setAutoAddPlottableToLegend(false);
    plot.setBackground(look.paper);
    plot.axisRect()->setMinimumMargins(
        {4, QFontMetrics(look.font).height() + 8, 2 * QFontMetrics(look.font).height(), 2});

    const double unit = memory.unit();
    const QString unitName = words(formatBytes(std::llround(unit))).section(' ', 1);
    styleAxis(*plot.xAxis, words(steps.title, steps.isLogarithmic ? " (log scale)" : ""), steps.isLogarithmic,
              {steps.first(), steps.last}, std::clamp(look.size.width() / 100, 4, 8), look);
    const bool isLow = look.size.height() < 18 * QFontMetrics(look.font).height();
    styleAxis(*plot.yAxis,
              memory.title + (isLow ? "\n(" : " (") + unitName + (memory.isLogarithmic ? ", log)" : ")"),
              memory.isLogarithmic, {memory.lowest / unit, memory.highest / unit},
              std::clamp(look.size.height() / 55, 3, 7), look);
}

QCPScatterStyle oomMark(const ChartLook& look)
{
    return {QCPScatterStyle::ssCross, QPen(QColor(colours::alarm), 1.6 * look.lineWidth), Qt::NoBrush, 10};
}

void addLegend(QCustomPlot& plot, const std::vector<QCPAbstractPlottable*>& entries, const ChartLook& look)
{
    QCPLegend& legend = *plot.legend;
    if (plot.plotLayout()->rowCount() == 1) {
        plot.plotLayout()->addElement(1, 0, &legend);
        plot.plotLayout()->setRowStretchFactor(1, 1e-6);
        plot.plotLayout()->setRowSpacing(0);
    }
    legend.simplify();
    legend.setVisible(true);
    legend.setMaximumSize(look.size); // An empty one would otherwise narrow the whole plot to nothing.
    legend.setBorderPen(Qt::NoPen);
    legend.setBrush(Qt::NoBrush);
    legend.setFont(look.font);
    legend.setTextColor(look.ink);
    legend.setIconSize(16, 14);
    legend.setIconTextPadding(8);
    legend.setRowSpacing(0);
    legend.setColumnSpacing(8);
    legend.setMargins({8, 2, 4, 4});

    const QFontMetrics metrics(look.font);
    const auto widthInColumns = [&](std::size_t columns) {
        std::vector<int> widths(columns);
        for (std::size_t i = 0; i < entries.size(); ++i)
            widths[i % columns] =
                std::max(widths[i % columns], metrics.horizontalAdvance(entries[i]->name()) + 36);
        return std::accumulate(widths.begin(), widths.end(), 8);
    };
    std::size_t columns = std::max<std::size_t>(entries.size(), 1);
    while (columns > 1 && widthInColumns(columns) > look.size.width())
        --columns;
    legend.setFillOrder(QCPLayoutGrid::foColumnsFirst, false);
    legend.setWrap(static_cast<int>(columns));
    for (QCPAbstractPlottable* entry : entries)
        entry->addToLegend();
}

} // namespace astarscope::ui
