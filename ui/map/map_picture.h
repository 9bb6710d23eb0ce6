#pragma once

#include "core/runs/search_replay.h"

#include <QImage>
#include <QRectF>

class QPainter;

namespace astarscope::ui {

/// A map, and a search on it as it stood after one step. The window and the exports draw it alike.
struct MapPicture {
    const OccupancyMap* map = nullptr;
    Endpoints endpoints;
    const SearchReplay* search = nullptr; ///< Null before there is one.
    std::int32_t step = 0;

    static MapPicture of(const SearchReplay& search, std::int32_t step);

    /// One pixel for each cell, with a colour table.
    QImage cells() const;

    /// The largest place in `room` where the cells are square, and a whole number of pixels wide if that
    /// costs little of it.
    QRectF fit(const QRectF& room, double pixelRatio) const;

    void paint(QPainter& painter, const QRectF& place, double pixelRatio) const;

    /// A centred row, in the painter's font and pen.
    void paintLegend(QPainter& painter, const QRectF& row) const;
};

QPointF centreOf(Point cell, GridSize size, const QRectF& place);

/// Of the start's and the goal's markers.
double markerRadius(GridSize size, const QRectF& place);

} // namespace astarscope::ui
