#pragma once

#include "core/records/memory_timeline.h"

#include <QWidget>

#include <functional>
#include <optional>

namespace astarscope::ui {

/// An allocator's segments laid end to end and wrapped like text, with each block in its owner's colour and
/// free space left blank. Length is in proportion to bytes.
class SegmentMap : public QWidget {
    Q_OBJECT

public:
    struct Block {
        std::int64_t offset = 0;
        std::int64_t bytes = 0;
        int holder = 0;
    };

    struct Segment {
        int number = 0;
        std::optional<Pool> pool;
        std::int64_t bytes = 0;
        std::vector<Block> blocks; ///< Those in use, by offset.
    };

    struct Holder {
        std::string name;
        QColor colour;
    };

    explicit SegmentMap(int mostRows = 8);

    void setSegments(std::vector<Segment> segments, std::function<Holder(int)> holderOf);
    /// Of the program's own allocator, whose holders are its owners.
    void setSegments(const std::vector<SegmentLayout>& layout);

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

    QString describeOffset(const Segment& segment, std::int64_t offset) const;

    int m_mostRows;
    std::vector<Segment> m_segments;
    std::function<Holder(int)> m_holderOf;
    std::int64_t m_totalBytes = 0;
};

} // namespace astarscope::ui
