#pragma once

#include "ui/map/map_raster.h"

class QPainter;

// The window and the exports draw a scene alike.
namespace astarscope::ui {

/// Where a map is drawn, in a painter's units.
struct Placement {
    GridSize size;
    QPointF corner;
    double cellWidth = 1;

    enum class Cells { WholePixels, AnySize };

    /// The largest in `room`. Cells are a whole number of pixels wide only if that costs little of it.
    static Placement fitting(GridSize size, const QRectF& room, double pixelRatio,
                             Cells cells = Cells::WholePixels);

    QRectF rect() const { return {corner, QSizeF(size.width, size.height) * cellWidth}; }
    QPointF centreOf(Point cell) const { return corner + cellWidth * QPointF(cell.x + 0.5, cell.y + 0.5); }
    Point nearestCell(QPointF position) const;
    double markerRadius() const
    {
        return std::max(std::clamp(cellWidth * size.width / 40, 3.5, 7.0), 0.35 * cellWidth);
    }
};

/// Paints what falls within `visible`.
void paintScene(QPainter& painter, const MapScene& scene, const Placement& placement, const QRectF& visible,
                double pixelRatio);

} // namespace astarscope::ui
