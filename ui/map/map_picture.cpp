#include "ui/map/map_picture.h"

#include "core/planners/guide/blocks.h"
#include "ui/map/map_symbols.h"
#include "ui/widgets/colours.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace astarscope::ui {
namespace {

/// Only the path's corners, and of those only one to a pixel.
QPolygonF outlineOf(const std::vector<Point>& path, const Placement& placement)
{
    QPolygonF line;
    for (std::size_t i = 0; i < path.size(); ++i) {
        const QPointF centre = placement.centreOf(path[i]);
        const bool isEnd = i == 0 || i + 1 == path.size();
        if (isEnd || ((path[i - 1].x + path[i + 1].x != 2 * path[i].x ||
                       path[i - 1].y + path[i + 1].y != 2 * path[i].y) &&
                      (centre - line.back()).manhattanLength() >= 1))
            line << centre;
    }
    return line;
}

/// The cells' centres, with some space between any two.
QPolygonF dotsOf(std::span<const std::int32_t> cells, const Placement& placement)
{
    constexpr double space = 7;
    QPolygonF dots;
    for (const std::int32_t cell : cells) {
        const QPointF centre = placement.centreOf(placement.size.pointAt(cell));
        // The cells come row by row, so only the latest dots can be near.
        const auto above = std::find_if(dots.rbegin(), dots.rend(),
                                        [&](QPointF dot) { return centre.y() - dot.y() >= space; });
        if (std::none_of(dots.rbegin(), above,
                         [&](QPointF dot) { return QLineF(dot, centre).length() < space; }))
            dots << centre;
    }
    return dots;
}

/// A line from each settled node to its parent. Where they would run together, a sample of the nodes as dots.
void paintCoarseGraph(QPainter& painter, const MapScene& scene, const Placement& placement,
                      const QRectF& shown, double pixelRatio)
{
    const SearchStart& search = scene.search->start();
    const double pixelsApart = blockSide * placement.cellWidth * pixelRatio;
    const auto centreOf = [&](std::size_t node) {
        return placement.centreOf(placement.size.pointAt(search.coarseCells[node]));
    };
    QColor ink(scene.colours->coarseGraph);
    ink.setAlphaF(static_cast<float>(std::clamp(placement.cellWidth / 8, 0.35, 0.9)));
    painter.setPen(QPen(ink, pixelRatio > 2 ? 0.5 : 0)); // One pixel, unless that is a printer's.
    QList<QLineF> lines;
    QPolygonF dots;
    const auto stride =
        static_cast<std::size_t>(pixelsApart < 3 ? std::ceil(std::pow(3 / pixelsApart, 2)) : 1);
    for (std::size_t node = 0; node < search.coarseCells.size(); node += stride) {
        const std::int32_t parent = search.coarseParents[node];
        if (!shown.contains(centreOf(node)))
            continue;
        if (pixelsApart < 3 || parent < 0)
            dots << centreOf(node);
        else
            lines << QLineF(centreOf(node), centreOf(parent));
    }
    painter.drawLines(lines);
    painter.drawPoints(dots);
}

void paintGrid(QPainter& painter, const Placement& placement, const QRectF& shown)
{
    const Point first = placement.nearestCell(shown.topLeft());
    const Point last = placement.nearestCell(shown.bottomRight());
    painter.setPen(QPen(QColor(128, 128, 128, 50), 0));
    for (int x = first.x + 1; x <= last.x; ++x) {
        const double edge = placement.corner.x() + x * placement.cellWidth;
        painter.drawLine(QLineF(edge, shown.top(), edge, shown.bottom()));
    }
    for (int y = first.y + 1; y <= last.y; ++y) {
        const double edge = placement.corner.y() + y * placement.cellWidth;
        painter.drawLine(QLineF(shown.left(), edge, shown.right(), edge));
    }
}

} // namespace

Placement Placement::fitting(GridSize size, const QRectF& room, double pixelRatio, Cells cells)
{
    double pixelsPerCell = pixelRatio * std::min(room.width() / size.width, room.height() / size.height);
    if (cells == Cells::WholePixels && std::floor(pixelsPerCell) >= 0.92 * pixelsPerCell)
        pixelsPerCell = std::floor(pixelsPerCell);
    const double cellWidth = pixelsPerCell / pixelRatio;
    const QPointF corner = room.center() - QPointF(size.width, size.height) * cellWidth / 2;
    return {size, QPointF((corner * pixelRatio).toPoint()) / pixelRatio, cellWidth};
}

Point Placement::nearestCell(QPointF position) const
{
    const QPointF cell = (position - corner) / cellWidth;
    return {static_cast<int>(std::clamp<double>(cell.x(), 0, size.width - 1)),
            static_cast<int>(std::clamp<double>(cell.y(), 0, size.height - 1))};
}

void paintScene(QPainter& painter, const MapScene& scene, const Placement& placement, const QRectF& visible,
                double pixelRatio)
{
    const QRectF inSight = placement.rect() & visible;
    if (inSight.isEmpty())
        return;
    // Drawn pixel for pixel, cells stay crisp even in viewers that would blur a small bitmap.
    const QSize pixels = (inSight.size() * pixelRatio).toSize().expandedTo({1, 1});
    const QRectF shown(QPointF((inSight.topLeft() * pixelRatio).toPoint()) / pixelRatio,
                       QSizeF(pixels) / pixelRatio);
    const QImage raster = rasterise(
        scene,
        {(shown.topLeft() - placement.corner) / placement.cellWidth, shown.size() / placement.cellWidth},
        pixels);
    painter.save();
    painter.drawImage(shown, raster);
    painter.setPen(QPen(QColor(scene.colours->unknownCell), 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(shown.adjusted(-0.5, -0.5, 0.5, 0.5));
    if (placement.cellWidth >= 12 && !scene.showsPicture())
        paintGrid(painter, placement, shown);
    if (scene.showsCoarseGraph())
        paintCoarseGraph(painter, scene, placement, shown, pixelRatio);

    painter.setRenderHint(QPainter::Antialiasing);
    if (scene.search && scene.layers.path)
        paintPath(painter, *scene.colours, outlineOf(scene.search->pathAt(scene.step), placement),
                  std::max(placement.rect().width() < 250 ? 1.2 : 2.2, 0.25 * placement.cellWidth));
    paintDemonstration(painter, dotsOf(scene.demonstration(), placement),
                       std::max(2.0, 0.2 * placement.cellWidth));
    paintStart(painter, *scene.colours, placement.centreOf(scene.endpoints.start), placement.markerRadius());
    paintGoal(painter, *scene.colours, placement.centreOf(scene.endpoints.goal), placement.markerRadius());
    painter.restore();
}

} // namespace astarscope::ui
