#pragma once

#include "core/runs/memory_timeline.h"

#include <QWidget>

namespace astarscope::ui {

/// An allocator's segments laid end to end and wrapped like text, with each block in its owner's colour and
/// free space left blank. Length is in proportion to bytes.
class SegmentMap : public QWidget {
    Q_OBJECT

public:
    SegmentMap();

    void setSegments(std::vector<SegmentLayout> segments);

    /// What is drawn at a point, in words; empty between and after the rows.
    QString describeAt(QPointF point) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    struct Rows {
        QRectF area;
        double bytesPerRow = 1;
    };

    Rows rows() const;

    /// The rectangles that a range of the joined segments covers.
    static std::vector<QRectF> rectanglesOf(const Rows& rows, std::int64_t first, std::int64_t bytes);

    std::vector<SegmentLayout> m_segments;
    std::int64_t m_totalBytes = 0;
};

} // namespace astarscope::ui
