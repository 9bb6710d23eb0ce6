#include "ui/memory/segment_map.h"

#include "core/memory/out_of_memory.h"
#include "ui/common/wording.h"
#include "ui/widgets/palette.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace astarscope::ui {
namespace {

constexpr double rowGap = 3;

QString describeOffset(const SegmentLayout& segment, std::int64_t offset)
{
    const std::string place = concat(" in segment ", segment.number, " (", formatBytes(segment.bytes), ", ",
                                     nameOf(segment.pool), " pool)");
    std::int64_t freeFrom = 0;
    for (const BlockLayout& block : segment.blocks) {
        if (offset < block.offset)
            return textOf(formatBytes(block.offset - freeFrom), " free", place);
        freeFrom = block.offset + block.bytes;
        if (offset < freeFrom)
            return textOf(formatBytes(block.bytes), " of ", describe(block.owner), place);
    }
    return textOf(formatBytes(segment.bytes - freeFrom), " free", place);
}

} // namespace

SegmentMap::SegmentMap()
{
    setAccessibleName(tr("Segments and blocks"));
    setMinimumHeight(90);
}

void SegmentMap::setSegments(std::vector<SegmentLayout> segments)
{
    m_segments = std::move(segments);
    m_totalBytes = 0;
    for (const SegmentLayout& segment : m_segments)
        m_totalBytes += segment.bytes;
    update();
}

SegmentMap::Rows SegmentMap::rows() const
{
    constexpr double leastPitch = 11;
    constexpr double mostPitch = 30;
    const QRectF area = QRectF(rect()).adjusted(6.5, 10.5 + fontMetrics().height(), -6.5, -3.5);
    const double mostRows = std::max(1.0, std::floor(area.height() / leastPitch));
    // A power of two, so that segments of 2 MiB line up in columns.
    const double bytesPerRow = std::exp2(
        std::max(21.0, std::ceil(std::log2(std::max(1.0, static_cast<double>(m_totalBytes) / mostRows)))));
    const double count = std::max(1.0, std::ceil(static_cast<double>(m_totalBytes) / bytesPerRow));
    return {area, std::clamp(std::floor(area.height() / count), leastPitch, mostPitch), bytesPerRow};
}

std::vector<QRectF> SegmentMap::rectanglesOf(const Rows& rows, std::int64_t first, std::int64_t bytes)
{
    const double start = static_cast<double>(first) / rows.bytesPerRow;
    const double end = static_cast<double>(first + bytes) / rows.bytesPerRow;
    std::vector<QRectF> rectangles;
    for (auto row = static_cast<int>(start); row < end; ++row) {
        const double left = std::max(start - row, 0.0);
        rectangles.emplace_back(rows.area.left() + left * rows.area.width(),
                                rows.area.top() + row * rows.pitch,
                                (std::min(end - row, 1.0) - left) * rows.area.width(), rows.pitch - rowGap);
    }
    return rectangles;
}

void SegmentMap::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const Rows layout = rows();
    painter.drawText(rect().adjusted(6, 5, 0, 0), Qt::AlignTop,
                     textOf(counted(std::ssize(m_segments), "segment"), ", ",
                            formatBytes(std::llround(layout.bytesPerRow)), " a row; blank is free"));

    constexpr double leastWidthForEdges = 4;
    std::int64_t first = 0;
    for (const SegmentLayout& segment : m_segments) {
        const std::vector<QRectF> outline = rectanglesOf(layout, first, segment.bytes);
        for (const QRectF& part : outline)
            painter.fillRect(part, palette().base());
        painter.setPen(palette().color(QPalette::Base));
        for (const BlockLayout& block : segment.blocks) {
            for (const QRectF& part : rectanglesOf(layout, first + block.offset, block.bytes)) {
                painter.fillRect(part, colours::of(block.owner));
                if (part.width() >= leastWidthForEdges)
                    painter.drawLine(QLineF(part.topLeft(), part.bottomLeft()));
            }
        }
        painter.setPen(palette().color(QPalette::Text));
        for (const QRectF& part : outline) {
            if (part.width() >= leastWidthForEdges)
                painter.drawRect(part);
        }
        first += segment.bytes;
    }
}

QString SegmentMap::describeAt(QPointF point) const
{
    const Rows layout = rows();
    const QPointF inside = point - layout.area.topLeft();
    if (!layout.area.contains(point) || std::fmod(inside.y(), layout.pitch) > layout.pitch - rowGap)
        return {};
    std::int64_t offset = std::llround(
        (std::floor(inside.y() / layout.pitch) + inside.x() / layout.area.width()) * layout.bytesPerRow);
    for (const SegmentLayout& segment : m_segments) {
        if (offset < segment.bytes)
            return describeOffset(segment, offset);
        offset -= segment.bytes;
    }
    return {};
}

bool SegmentMap::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* const help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), describeAt(help->pos()), this);
    return true;
}

} // namespace astarscope::ui
