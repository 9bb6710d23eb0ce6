#include "ui/memory/segment_map.h"

#include "core/memory/out_of_memory.h"
#include "ui/common/wording.h"
#include "ui/widgets/colours.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace astarscope::ui {
namespace {

constexpr double rowGap = 3;
constexpr double pitch = 15;
constexpr double mostRows = 8;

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
}

void SegmentMap::setSegments(std::vector<SegmentLayout> segments)
{
    m_segments = std::move(segments);
    m_totalBytes = 0;
    for (const SegmentLayout& segment : m_segments)
        m_totalBytes += segment.bytes;
    setFixedHeight(qRound(rows().area.bottom()));
    update();
}

SegmentMap::Rows SegmentMap::rows() const
{
    // A power of two, so that segments of 2 MiB line up in columns.
    const double bytesPerRow = std::exp2(
        std::max(21.0, std::ceil(std::log2(std::max(1.0, static_cast<double>(m_totalBytes) / mostRows)))));
    const double count = std::max(1.0, std::ceil(static_cast<double>(m_totalBytes) / bytesPerRow));
    return {{0.5, 4.5 + fontMetrics().height(), width() - 1.0, count * pitch}, bytesPerRow};
}

std::vector<QRectF> SegmentMap::rectanglesOf(const Rows& rows, std::int64_t first, std::int64_t bytes)
{
    const double start = static_cast<double>(first) / rows.bytesPerRow;
    const double end = static_cast<double>(first + bytes) / rows.bytesPerRow;
    std::vector<QRectF> rectangles;
    for (auto row = static_cast<int>(start); row < end; ++row) {
        const double left = std::max(start - row, 0.0);
        rectangles.emplace_back(rows.area.left() + left * rows.area.width(), rows.area.top() + row * pitch,
                                (std::min(end - row, 1.0) - left) * rows.area.width(), pitch - rowGap);
    }
    return rectangles;
}

void SegmentMap::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const Rows layout = rows();
    painter.setPen(colours().muted);
    painter.drawText(rect(), Qt::AlignTop,
                     textOf(counted(std::ssize(m_segments), "segment"), ", ",
                            formatBytes(std::llround(layout.bytesPerRow)), " a row"));

    constexpr double leastWidthForEdges = 4;
    std::int64_t first = 0;
    for (const SegmentLayout& segment : m_segments) {
        const std::vector<QRectF> outline = rectanglesOf(layout, first, segment.bytes);
        for (const QRectF& part : outline)
            painter.fillRect(part, colours().window);
        painter.setPen(palette().color(QPalette::Base));
        for (const BlockLayout& block : segment.blocks) {
            for (const QRectF& part : rectanglesOf(layout, first + block.offset, block.bytes)) {
                painter.fillRect(part, colours().of(block.owner));
                if (part.width() >= leastWidthForEdges)
                    painter.drawLine(QLineF(part.topLeft(), part.bottomLeft()));
            }
        }
        painter.setPen(colours().border);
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
    if (!layout.area.contains(point) || std::fmod(inside.y(), pitch) > pitch - rowGap)
        return {};
    std::int64_t offset = std::llround((std::floor(inside.y() / pitch) + inside.x() / layout.area.width()) *
                                       layout.bytesPerRow);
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
