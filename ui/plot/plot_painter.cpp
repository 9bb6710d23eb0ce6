#include "ui/plot/plot_painter.h"

#include <qcustomplot.h>

namespace astarscope::ui {
namespace {

bool isForScreen(const QCPPainter& painter)
{
    return !painter.modes().testFlag(QCPPainter::pmVectorized);
}

/// It may touch the axes without losing half of its width.
class UnclippedGraph : public QCPGraph {
public:
    explicit UnclippedGraph(QCustomPlot& plot) : QCPGraph(plot.xAxis, plot.yAxis) {}

private:
    QRect clipRect() const override { return parentPlot()->viewport(); }
};

/// On a screen it is drawn as plain rectangles, since stroking and filling a jagged outline takes Qt a
/// hundred times as long.
class StepGraph final : public UnclippedGraph {
public:
    explicit StepGraph(QCustomPlot& plot) : UnclippedGraph(plot) { setLineStyle(lsStepLeft); }

private:
    void drawLinePlot(QCPPainter* painter, const QVector<QPointF>& corners) const override
    {
        if (!isForScreen(*painter) || pen().style() == Qt::NoPen)
            return QCPGraph::drawLinePlot(painter, corners);
        const double ratio = painter->device()->devicePixelRatioF();
        const double half = std::max(1.0, std::round(pen().widthF() * ratio)) / ratio / 2;
        const QColor colour = pen().color();
        painter->setAntialiasing(false);
        for (qsizetype index = 1; index < corners.size(); ++index)
            painter->fillRect(
                QRectF(corners[index - 1], corners[index]).normalized().adjusted(-half, -half, half, half),
                colour);
    }

    void drawFill(QCPPainter* painter, QVector<QPointF>* corners) const override
    {
        if (!isForScreen(*painter) || brush().style() == Qt::NoBrush)
            return QCPGraph::drawFill(painter, corners);
        const double floor = valueAxis()->axisRect()->bottom();
        const QColor colour = brush().color();
        painter->setAntialiasing(false);
        for (qsizetype index = 1; index < corners->size(); ++index)
            painter->fillRect(QRectF(corners->at(index - 1), QPointF(corners->at(index).x(), floor)), colour);
    }
};

QPen penOf(const Stroke& stroke, const ChartLook& look)
{
    return {stroke.colour, stroke.weight * look.lineWidth, stroke.isArea ? Qt::NoPen : stroke.style,
            Qt::FlatCap, Qt::RoundJoin};
}

QCPScatterStyle markOf(const Stroke& stroke, const ChartLook& look)
{
    constexpr std::array shapes{QCPScatterStyle::ssNone,     QCPScatterStyle::ssCircle,
                                QCPScatterStyle::ssTriangle, QCPScatterStyle::ssSquare,
                                QCPScatterStyle::ssCross,    QCPScatterStyle::ssCircle};
    const bool isCross = stroke.mark == Stroke::Mark::Cross;
    const bool isSpot = stroke.mark == Stroke::Mark::Spot;
    return {shapes.at(static_cast<std::size_t>(stroke.mark)),
            QPen(stroke.colour, isCross ? 2.2 : 1.1, Qt::SolidLine, Qt::RoundCap),
            stroke.mark == Stroke::Mark::Disc || isSpot ? stroke.colour : QColor(look.colours->panel),
            isCross  ? 9.0
            : isSpot ? 5 + 2 * look.lineWidth
                     : 5.0};
}

/// Its values are fractions of its length, which is how it comes by a break.
void setUpAxis(QCPAxis& axis, const std::vector<double>& fractions, const ChartLook& look)
{
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const double fraction : fractions)
        ticker->addTick(std::clamp(fraction, 0.0, 1.0), {});
    const QPen pen(QColor(look.colours->muted), 0.8);
    axis.setTicker(ticker);
    axis.setRange(0, 1);
    axis.setTickLabels(false);
    axis.setSubTicks(false);
    axis.setTickLength(0, 3);
    axis.setBasePen(pen);
    axis.setTickPen(pen);
    axis.setLayer("grid"); // Beneath the curves, since a flat run lies on it.
    axis.grid()->setVisible(false);
}

void addCurve(QCustomPlot& plot, const Curve& curve, const ChartLayout& layout)
{
    const QRectF frame = layout.frame;
    QVector<QCPGraphData> data;
    for (const QPointF point : curve.points)
        data.append(
            {(point.x() - frame.left()) / frame.width(), (frame.bottom() - point.y()) / frame.height()});
    QCPGraph* const graph =
        curve.isStepped ? new StepGraph(plot) : new UnclippedGraph(plot); // The plot owns it.
    graph->data()->set(data, true);
    graph->setAdaptiveSampling(false);
    graph->setPen(penOf(curve.stroke, layout.look));
    graph->setBrush(curve.stroke.isArea ? QBrush(curve.stroke.colour) : Qt::NoBrush);
    graph->setScatterStyle(markOf(curve.stroke, layout.look));
}

void paintGrid(QPainter& painter, const ChartLayout& layout)
{
    const QRectF frame = layout.frame;
    for (const double fraction : layout.yTicks)
        painter.fillRect(QRectF(frame.left(), std::round(frame.bottom() - 1 - fraction * frame.height()),
                                frame.width(), 1),
                         layout.look.colours->grid);
    if (layout.x.breakAt)
        painter.fillRect(QRectF(std::round(frame.center().x()) - 2, frame.top(), 4, frame.height()),
                         layout.look.colours->grid);
    for (const TextBox& text : layout.texts)
        painter.fillRect(text.rect.adjusted(-2, 0, 2, 0), layout.look.colours->panel);
}

void paintBreak(QPainter& painter, const ChartLayout& layout)
{
    const QPointF centre(std::round(QRectF(layout.frame).center().x()), layout.frame.bottom());
    painter.setPen(QPen(QColor(layout.look.colours->panel), 4));
    painter.drawLine(centre + QPointF(-2, 3), centre + QPointF(2, -5));
    painter.setPen(QPen(QColor(layout.look.colours->text), 1));
    for (const double side : {-2.5, 2.5})
        painter.drawLine(centre + QPointF(side - 2.5, 5), centre + QPointF(side + 2.5, -5));
}

void paintSwatch(QCPPainter& painter, const ChartLayout::Swatch& swatch, const ChartLook& look)
{
    if (swatch.stroke.isArea)
        return painter.fillRect(QRectF(swatch.line.p1(), swatch.line.p2()).adjusted(3, -4, 0, 4),
                                swatch.stroke.colour);
    painter.setPen(penOf(swatch.stroke, look));
    painter.drawLine(swatch.line);
    const QCPScatterStyle mark = markOf(swatch.stroke, look);
    mark.applyTo(&painter, {});
    mark.drawShape(&painter, swatch.line.center());
}

} // namespace

PlotPainter::PlotPainter() : m_plot(std::make_unique<QCustomPlot>())
{
    m_plot->setBackground(Qt::NoBrush);
    m_plot->setAutoAddPlottableToLegend(false);
    m_plot->axisRect()->setAutoMargins(QCP::msNone);
    m_plot->axisRect()->setMinimumSize(1, 1);
}

PlotPainter::~PlotPainter() = default;

void PlotPainter::paint(QPaintDevice& device, const ChartLayout& layout, Medium medium)
{
    if (layout.frame.isEmpty())
        return;
    const QRect frame = layout.frame;
    const QSize size = layout.look.size;
    m_plot->clearPlottables();
    m_plot->axisRect()->setMargins(
        {frame.left(), frame.top(), size.width() - frame.right() - 1, size.height() - frame.bottom() - 1});
    setUpAxis(*m_plot->xAxis, layout.xTicks, layout.look);
    setUpAxis(*m_plot->yAxis, layout.yTicks, layout.look);
    for (const Curve& curve : layout.curves)
        addCurve(*m_plot, curve, layout);

    QCPPainter painter(&device);
    if (medium == Medium::Paper)
        painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
    paintGrid(painter, layout);
    m_plot->toPainter(&painter, size.width(), size.height());
    painter.setRenderHint(QPainter::Antialiasing);
    if (layout.x.breakAt)
        paintBreak(painter, layout);
    for (const ChartLayout::Swatch& swatch : layout.swatches)
        paintSwatch(painter, swatch, layout.look);
}

} // namespace astarscope::ui
