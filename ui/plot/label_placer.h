#pragma once

#include "ui/plot/chart.h"

namespace astarscope::ui {

/// Finds places for labels that are near what they name, and clear of everything that is drawn.
class LabelPlacer {
public:
    struct Place {
        QRectF rect;
        std::optional<QLineF> leader; ///< From the anchor, if that is too far away to go without.
    };

    /// Labels stay within `room`. Areas reach down to its bottom.
    LabelPlacer(const QRectF& room, const std::vector<Curve>& curves, double lineWidth);

    /// Takes the place, if there is one within `reach` pixels of an anchor. With no reach, it takes only the
    /// side given.
    std::optional<Place> place(QSizeF size, const QPolygonF& anchors, Qt::Alignment side, double reach);

private:
    struct Choice {
        std::optional<Place> place;
        double cost = std::numeric_limits<double>::infinity();
    };

    void tryAround(QPointF anchor, const QRectF& preferred, double reach, double baseCost,
                   Choice& best) const;
    void blockPiece(const Curve& curve, const QLineF& line, double lineWidth);
    void block(const QRectF& rect, std::uint8_t kind);
    void block(const QLineF& line, double radius, std::uint8_t kind);
    void sumBlocked();
    bool isFree(const Place& place) const;
    QRect cellsOf(const QRectF& rect) const;

    QRectF m_room;
    QSize m_cells;
    std::vector<std::uint8_t> m_blocked;
    std::vector<int> m_sums; ///< Of the blocked cells above and to the left of each corner.
    std::vector<Place> m_placed;
};

} // namespace astarscope::ui
