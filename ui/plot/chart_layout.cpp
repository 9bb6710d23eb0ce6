#include "ui/plot/chart_layout.h"

#include "ui/plot/curve_shaping.h"
#include "ui/plot/label_placer.h"

namespace astarscope::ui {
namespace {

constexpr double margin = 4;
constexpr double tickRoom = 6;
constexpr double swatchWidth = 18;
constexpr int smallestFrame = 24;

class Layouter {
public:
    Layouter(const Chart& chart, const ChartLook& look)
        : m_chart(chart),
          m_look(look),
          m_line(sizeOfText("0", look.font).height()),
          m_layout{.look = look, .x = chart.x, .y = chart.y}
    {
    }

    /// `leftOut` gets the labels that found no room and that the legend should take.
    ChartLayout layOut(std::vector<LegendEntry>& leftOut) &&
    {
        if (!placeFrame())
            return {.look = m_look};
        for (Curve curve : m_chart.curves) {
            for (QPointF& point : curve.points)
                point = m_layout.pixelOf(point);
            for (Curve& shape : shapeForFrame(std::move(curve), m_layout.frame))
                m_layout.curves.push_back(std::move(shape));
        }
        placeLabels(leftOut);
        return std::move(m_layout);
    }

private:
    QSizeF sizeOf(const QString& text) const { return sizeOfText(text, m_look.font); }

    QRgb inkOfAxes() const { return m_look.isCompact ? m_look.colours->muted : m_look.colours->text; }

    void addText(const QString& text, QPointF corner, QRgb colour)
    {
        m_layout.texts.push_back({text, {corner, sizeOf(text)}, colour});
    }

    bool placeFrame()
    {
        const double width = m_look.size.width();
        const QString title = m_chart.x.title + (m_chart.x.isLogarithmic ? " (log scale)"
                                                 : m_chart.x.breakAt     ? " (broken axis)"
                                                                         : "");
        const double titleWidth = sizeOf(title).width();
        placeLegend(width - (m_look.isCompact ? titleWidth + 3 * margin : 0));
        const double titleTop =
            m_look.size.height() - margin - m_line -
            (m_look.isCompact || m_layout.legendHeight == 0 ? 0 : m_layout.legendHeight + 3);
        const double belowTicks = std::min(titleTop, m_look.size.height() - margin - m_layout.legendHeight);
        const int top = qRound(m_line + 2 * margin); // Labels may stand above the frame.
        const int bottom = qRound(belowTicks - 2 - m_line - std::max(tickRoom, m_line / 2));

        const std::vector<Tick> yTicks =
            ticksOf(m_chart.y, std::clamp(static_cast<int>((bottom - top) / (2.8 * m_line)), 2, 6));
        double widest = 0;
        for (const Tick& tick : yTicks)
            widest = std::max(widest, sizeOf(tick.label).width());
        const int left = qRound(2 * margin + m_line + widest + tickRoom);
        m_layout.frame = QRect(left, top, qRound(width - m_line) - left, bottom - top);
        if (m_layout.frame.width() < smallestFrame || m_layout.frame.height() < smallestFrame ||
            titleWidth > m_layout.frame.width())
            return false;

        addText(title,
                {m_look.isCompact ? width - m_line - titleWidth
                                  : left + (m_layout.frame.width() - titleWidth) / 2,
                 titleTop},
                inkOfAxes());
        placeValueTitle(belowTicks);
        placeTicks(yTicks, Qt::Vertical);
        placeTicks(
            ticksOf(m_chart.x, std::clamp(static_cast<int>(m_layout.frame.width() / (5.5 * m_line)), 3, 8)),
            Qt::Horizontal);
        return true;
    }

    /// In rows at the bottom, on paper within an eighth of the height. What does not fit is the least
    /// important.
    void placeLegend(double right)
    {
        const int fewestRows = m_look.isCompact && m_look.size.height() > 12 * m_line ? 2 : 1;
        const int mostRows = std::max(fewestRows, static_cast<int>(m_look.size.height() / 8.0 / m_line));
        const double left = 2 * margin;
        std::vector<std::pair<const LegendEntry*, QPointF>> places;
        QPointF next(left, 0);
        for (const LegendEntry& entry : m_chart.legend) {
            const double width = swatchWidth + margin + sizeOf(entry.name).width();
            const QPointF place = next.x() + width > right - margin ? QPointF(left, next.y() + m_line) : next;
            if (place.y() >= mostRows * m_line || place.x() + width > right - margin)
                continue;
            places.emplace_back(&entry, place);
            next = place + QPointF(width + m_line, 0);
        }
        m_layout.legendHeight = places.empty() ? 0 : next.y() + m_line;
        for (auto [entry, place] : places) {
            place.ry() += m_look.size.height() - margin - m_layout.legendHeight;
            const QPointF middle = place + QPointF(0, m_line / 2);
            m_layout.swatches.push_back({{middle, middle + QPointF(swatchWidth, 0)}, entry->stroke});
            addText(entry->name, place + QPointF(swatchWidth + margin, 0), m_look.colours->text);
        }
    }

    void placeValueTitle(double bottom)
    {
        const Axis& axis = m_chart.y;
        const QString unit = axis.unitName + (axis.isLogarithmic ? ", log" : "");
        QString title = unit.isEmpty() ? axis.title : axis.title + " (" + unit + ")";
        if (sizeOf(title).width() > bottom - margin)
            title = fittedText(unit.isEmpty() ? title : unit, m_look.font, bottom - margin);
        const double length = sizeOf(title).width();
        const double top =
            std::max(1.0, std::min(QRectF(m_layout.frame).center().y() - length / 2, bottom - length - 1));
        m_layout.texts.push_back({title, {margin, top, m_line, length}, inkOfAxes(), true});
    }

    /// A tick goes where its label would crowd the one before, or leave the picture.
    void placeTicks(const std::vector<Tick>& ticks, Qt::Orientation orientation)
    {
        const QRectF frame = m_layout.frame;
        const bool isAcross = orientation == Qt::Horizontal;
        QRectF previous;
        for (const Tick& tick : ticks) {
            const QSizeF size = sizeOf(tick.label);
            const QRectF rect(isAcross
                                  ? QPointF(frame.left() + tick.fraction * frame.width() - size.width() / 2,
                                            frame.bottom() + std::max(tickRoom, m_line / 2))
                                  : QPointF(frame.left() - tickRoom - size.width(),
                                            frame.bottom() - tick.fraction * frame.height() - m_line / 2),
                              size);
            if (rect.right() > m_look.size.width() || rect.intersects(previous))
                continue;
            previous = rect.adjusted(0, -1, m_line / 2, 0);
            (isAcross ? m_layout.xTicks : m_layout.yTicks).push_back(tick.fraction);
            m_layout.texts.push_back({tick.label, rect, inkOfAxes()});
        }
    }

    void placeLabels(std::vector<LegendEntry>& leftOut)
    {
        const QRectF frame = m_layout.frame;
        LabelPlacer placer(
            QRectF(QPointF(frame.left() + 3, 1), QPointF(m_look.size.width() - 2, frame.bottom() - 2)),
            m_layout.curves, m_look.lineWidth);
        for (const Label& label : m_chart.labels) {
            QPolygonF anchors;
            for (const QPointF anchor : label.anchors) {
                if (frame.adjusted(-1, -1, 1, 1).contains(m_layout.pixelOf(anchor)))
                    anchors << m_layout.pixelOf(anchor);
            }
            const auto tryText = [&](const QString& text) {
                const auto place = placer.place(sizeOf(text), anchors, label.side,
                                                label.ifLeftOut      ? 5 * m_line
                                                : label.takesAnySide ? 8
                                                                     : 0);
                if (!place)
                    return false;
                m_layout.texts.push_back({text, place->rect, label.colour});
                if (place->leader)
                    m_layout.swatches.push_back({*place->leader, {label.colour, 0.35}});
                return true;
            };
            if (!anchors.isEmpty() && std::ranges::none_of(label.texts, tryText) && label.ifLeftOut &&
                label.ifLeftOut->colour.isValid())
                leftOut.push_back({label.texts.back(), *label.ifLeftOut});
        }
    }

    const Chart& m_chart;
    const ChartLook& m_look;
    double m_line;
    ChartLayout m_layout;
};

} // namespace

QPointF ChartLayout::pixelOf(QPointF point) const
{
    return {frame.left() + x.fractionOf(point.x()) * frame.width(),
            frame.top() + (1 - y.fractionOf(point.y())) * frame.height()};
}

ChartLayout layOut(Chart chart, const ChartLook& look)
{
    if (chart.curves.empty()) {
        const QString text = fittedText(chart.emptyText, look.font, look.size.width() - 2 * margin);
        QRectF rect({}, sizeOfText(text, look.font));
        rect.moveCenter(QRectF({}, look.size).center());
        return {.look = look, .texts = {{text, rect, look.colours->muted}}};
    }
    std::vector<LegendEntry> leftOut;
    ChartLayout layout = Layouter(chart, look).layOut(leftOut);
    if (leftOut.empty())
        return layout;
    chart.legend.insert(chart.legend.begin(), leftOut.begin(), leftOut.end());
    return Layouter(chart, look).layOut(leftOut);
}

} // namespace astarscope::ui
