#include "ui/map/map_picture.h"

#include "ui/common/wording.h"
#include "ui/map/map_symbols.h"
#include "ui/widgets/palette.h"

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

void paintSymbols(QPainter& painter, const MapScene& scene, bool hasUnknown, const QRectF& row)
{
    using Symbol = std::function<void(QPointF)>;
    const auto swatch = [&](QRgb colour) -> Symbol {
        return [&painter, colour](QPointF centre) {
            painter.setPen(QPen(Qt::gray, 0.8));
            painter.setBrush(QColor(colour));
            painter.drawRect(QRectF(centre - QPointF(5, 5), QSizeF(10, 10)));
        };
    };
    const bool isCovered = scene.shading && scene.shading->valueAt && !scene.shading->isOnFrontier;
    std::vector<std::pair<QString, Symbol>> entries{{"wall", swatch(colours::wall)}};
    if (hasUnknown)
        entries.emplace_back("unknown", swatch(colours::unknownCell));
    if (scene.layers.history && !isCovered)
        entries.emplace_back("history", swatch(colours::history));
    if (scene.layers.frontier && (!isCovered || scene.layers.field == Field::Order))
        entries.emplace_back("frontier", swatch(colours::frontier));
    if (scene.layers.path) {
        entries.emplace_back("path", [&](QPointF centre) {
            paintPath(painter, QPolygonF({centre - QPointF(5, 0), centre + QPointF(5, 0)}), 2.2);
        });
    }
    entries.emplace_back("start", [&](QPointF centre) { paintStart(painter, centre, 5.5); });
    entries.emplace_back("goal", [&](QPointF centre) { paintGoal(painter, centre, 5.5); });

    constexpr double symbolWidth = 17;
    const QFontMetricsF metrics(painter.font());
    double width = 0;
    for (const auto& entry : entries)
        width += symbolWidth + metrics.horizontalAdvance(entry.first);
    const double gap = std::clamp((row.width() - width) / static_cast<double>(entries.size()), 2.0, 16.0);

    double x = row.center().x() - (width + gap * static_cast<double>(entries.size() - 1)) / 2;
    for (const auto& [label, symbol] : entries) {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        symbol({x + 7, row.center().y()});
        painter.restore();
        painter.drawText(QRectF(x + symbolWidth, row.top(), row.width(), row.height()), Qt::AlignVCenter,
                         label);
        x += symbolWidth + metrics.horizontalAdvance(label) + gap;
    }
}

void paintScale(QPainter& painter, const Shading& shading, const QRectF& row)
{
    if (!shading.valueAt) {
        painter.drawText(row, Qt::AlignCenter, capitalised(shading.title));
        return;
    }
    const QFontMetricsF metrics(painter.font());
    const QString before = shading.title + ":  " + roughly(shading.scale.lowest) + ' ';
    const QString after =
        ' ' + roughly(shading.scale.highest) + (shading.scale.isSigned ? ", root scale" : "");
    const double textWidth = metrics.horizontalAdvance(before + after);
    const double width = std::clamp(row.width() - textWidth - 8, 30.0, 150.0);
    const QRectF bar(row.center().x() - (textWidth + width) / 2 + metrics.horizontalAdvance(before),
                     row.center().y() - 5, width, 10);
    QLinearGradient ramp(bar.topLeft(), bar.topRight());
    for (int stop = 0; stop <= 8; ++stop)
        ramp.setColorAt(stop / 8.0, shading.scale.colourAt(static_cast<float>(stop) / 8));
    painter.fillRect(bar, ramp);
    painter.drawText(row.adjusted(0, 0, bar.left() - row.right(), 0),
                     Qt::AlignVCenter | Qt::AlignRight | Qt::TextIncludeTrailingSpaces, before);
    painter.drawText(row.adjusted(bar.right() - row.left(), 0, 0, 0), Qt::AlignVCenter, after);
}

} // namespace

Placement Placement::fitting(GridSize size, const QRectF& room, double pixelRatio)
{
    double pixelsPerCell = pixelRatio * std::min(room.width() / size.width, room.height() / size.height);
    if (std::floor(pixelsPerCell) >= 0.85 * pixelsPerCell)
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

bool paintScene(QPainter& painter, const MapScene& scene, const Placement& placement, const QRectF& visible,
                double pixelRatio)
{
    const QRectF inSight = placement.rect() & visible;
    if (inSight.isEmpty())
        return false;
    // Drawn pixel for pixel, cells stay crisp even in viewers that would blur a small bitmap.
    const QSize pixels = (inSight.size() * pixelRatio).toSize().expandedTo({1, 1});
    const QRectF shown(QPointF((inSight.topLeft() * pixelRatio).toPoint()) / pixelRatio,
                       QSizeF(pixels) / pixelRatio);
    const MapRaster raster = rasterise(
        scene,
        {(shown.topLeft() - placement.corner) / placement.cellWidth, shown.size() / placement.cellWidth},
        pixels);
    painter.save();
    painter.drawImage(shown, raster.image);
    painter.setPen(QPen(Qt::gray, 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(shown.adjusted(-0.5, -0.5, 0.5, 0.5));
    if (placement.cellWidth >= 12)
        paintGrid(painter, placement, shown);

    painter.setRenderHint(QPainter::Antialiasing);
    if (scene.search && scene.layers.path)
        paintPath(painter, outlineOf(scene.search->pathAt(scene.step), placement),
                  std::max(2.2, 0.25 * placement.cellWidth));
    paintStart(painter, placement.centreOf(scene.endpoints.start), placement.markerRadius());
    paintGoal(painter, placement.centreOf(scene.endpoints.goal), placement.markerRadius());
    painter.restore();
    return raster.hasUnknown;
}

void paintLegend(QPainter& painter, const MapScene& scene, bool hasUnknown, const QRectF& room)
{
    const QRectF row(room.topLeft(), QSizeF(room.width(), room.height() / (scene.shading ? 2 : 1)));
    paintSymbols(painter, scene, hasUnknown, row);
    if (scene.shading)
        paintScale(painter, *scene.shading, row.translated(0, row.height()));
}

} // namespace astarscope::ui
