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

} // namespace

SegmentMap::SegmentMap(int mostRows) : m_mostRows(mostRows)
{
    setAccessibleName("Segments and blocks");
}

void SegmentMap::setSegments(const std::vector<SegmentLayout>& layout)
{
    std::vector<Segment> segments;
    for (const SegmentLayout& segment : layout) {
        segments.push_back({segment.number, segment.pool, segment.bytes});
        for (const BlockLayout& block : segment.blocks)
            segments.back().blocks.push_back({block.offset, block.bytes, static_cast<int>(block.owner)});
    }
    setSegments(std::move(segments), [](int holder) {
        const auto owner = static_cast<Owner>(holder);
        return Holder{describe(owner), colours().of(owner)};
    });
}

void SegmentMap::setSegments(std::vector<Segment> segments, std::function<Holder(int)> holderOf)
{
    m_segments = std::move(segments);
    m_holderOf = std::move(holderOf);
    m_totalBytes = 0;
    for (const Segment& segment : m_segments)
        m_totalBytes += segment.bytes;
    setFixedHeight(qRound(rows().area.bottom()));
    update();
}

SegmentMap::Rows SegmentMap::rows() const
{
    // A power of two, so that segments of 2 MiB line up in columns.
    const double bytesPerRow = std::exp2(
        std::max(21.0, std::ceil(std::log2(std::max(1.0, static_cast<double>(m_totalBytes) / m_mostRows)))));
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
    // A snapshot may have far more segments and blocks than there are pixels, and most of them cover none.
    const auto pixelOf = [&](std::int64_t offset) {
        return std::floor(static_cast<double>(offset) / layout.bytesPerRow * layout.area.width());
    };
    std::int64_t end = 0;
    for (const Segment& segment : m_segments) {
        const std::int64_t first = std::exchange(end, end + segment.bytes);
        if (pixelOf(first) == pixelOf(end))
            continue;
        const std::vector<QRectF> outline = rectanglesOf(layout, first, segment.bytes);
        for (const QRectF& part : outline)
            painter.fillRect(part, colours().window);
        painter.setPen(palette().color(QPalette::Base));
        for (const Block& block : segment.blocks) {
            if (pixelOf(first + block.offset) == pixelOf(first + block.offset + block.bytes))
                continue;
            for (const QRectF& part : rectanglesOf(layout, first + block.offset, block.bytes)) {
                painter.fillRect(part, m_holderOf(block.holder).colour);
                if (part.width() >= leastWidthForEdges)
                    painter.drawLine(QLineF(part.topLeft(), part.bottomLeft()));
            }
        }
        painter.setPen(colours().border);
        for (const QRectF& part : outline) {
            if (part.width() >= leastWidthForEdges)
                painter.drawRect(part);
        }
    }
}

QString SegmentMap::describeOffset(const Segment& segment, std::int64_t offset) const
{
    const std::string place = concat(" in segment ", segment.number, " (", formatBytes(segment.bytes),
                                     segment.pool ? concat(", ", nameOf(*segment.pool), " pool)") : ")");
    std::int64_t freeFrom = 0;
    for (const Block& block : segment.blocks) {
        if (offset < block.offset)
            return textOf(formatBytes(block.offset - freeFrom), " free", place);
        freeFrom = block.offset + block.bytes;
        if (offset < freeFrom)
            return textOf(formatBytes(block.bytes), " of ", m_holderOf(block.holder).name, place);
    }
    return textOf(formatBytes(segment.bytes - freeFrom), " free", place);
}

QString SegmentMap::describeAt(QPointF point) const
{
    const Rows layout = rows();
    const QPointF inside = point - layout.area.topLeft();
    if (!layout.area.contains(point) || std::fmod(inside.y(), pitch) > pitch - rowGap)
        return {};
    std::int64_t offset = std::llround((std::floor(inside.y() / pitch) + inside.x() / layout.area.width()) *
                                       layout.bytesPerRow);
    for (const Segment& segment : m_segments) {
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
    const QString text = describeAt(help->pos());
    QToolTip::showText(help->globalPos(), text.isEmpty() ? text : toolTipOf(text), this);
    return true;
}

} // namespace astarscope::ui
