#include "ui/plot/views/live_plot.h"

#include <QPainter>

#include <cmath>

namespace astarscope::ui {
namespace {

/// With a head, so that it is taken for no curve, and looks as if it could be dragged.
void paintCursor(QPainter& painter, double x, const QRectF& room, const QColor& ink)
{
    x = std::round(x);
    painter.fillRect(QRectF(x, room.top(), 1, room.height()), ink);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink);
    painter.drawPolygon(QPolygonF({{x - 4, room.top()}, {x + 5, room.top()}, {x + 0.5, room.top() + 7}}));
}

} // namespace

LivePlot::LivePlot()
{
    setMinimumSize(170, 130);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
}

const ChartLayout& LivePlot::chart() const
{
    if (!m_chart || m_chart->look.size != size() || m_chart->look.colours != &colours()) {
        const ChartLook look{
            .font = scaled(font(), 0.93), .colours = &colours(), .size = size(), .isCompact = true};
        m_chart = layOut(build(look), look);
        m_isPictureStale = true;
    }
    return *m_chart;
}

double LivePlot::positionAt(double x) const
{
    const QRect frame = chart().frame;
    return chart().x.at((x - frame.left()) / std::max(frame.width(), 1));
}

void LivePlot::invalidate()
{
    m_chart.reset();
    update();
}

void LivePlot::setCursorLine(std::optional<double> position)
{
    if (std::exchange(m_cursor, position) != position)
        update();
}

void LivePlot::setBand(std::optional<std::pair<double, double>> band)
{
    if (std::exchange(m_band, band) != band)
        update();
}

void LivePlot::redraw()
{
    const double ratio = devicePixelRatioF();
    if (m_picture.size() != size() * ratio)
        m_picture = QImage(size() * ratio, QImage::Format_RGB32);
    m_picture.setDevicePixelRatio(ratio);
    m_picture.fill(colours().panel);
    m_painter.paint(m_picture, chart(), PlotPainter::Medium::Screen);
    QPainter painter(&m_picture);
    paintTexts(painter, chart().texts, chart().look.font);
    m_isPictureStale = false;
}

void LivePlot::paintEvent(QPaintEvent* /*event*/)
{
    const QRectF frame = chart().frame;
    if (m_isPictureStale || m_picture.size() != size() * devicePixelRatioF())
        redraw();
    QPainter painter(this);
    painter.drawImage(0, 0, m_picture);
    QColor accent = colours().accent;
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(accent);
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }
    if (frame.isEmpty())
        return;

    const auto xOf = [&](double position) {
        return pixelOf({std::max(position, chart().x.isLogarithmic ? 1.0 : 0.0), 1}).x();
    };
    QRegion clear = frame.adjusted(-4, 0, 4, 0).toRect();
    for (const TextBox& text : chart().texts) // The cursor passes behind the labels.
        clear -= text.rect.toAlignedRect();
    painter.setClipRegion(clear);
    if (m_cursor)
        paintCursor(painter, xOf(*m_cursor), frame, colours().muted);
    painter.setClipRect(frame);
    accent.setAlpha(45);
    if (m_band)
        painter.fillRect(
            QRectF(QPointF(xOf(m_band->first), frame.top()), QPointF(xOf(m_band->second), frame.bottom())),
            accent);
}

} // namespace astarscope::ui
