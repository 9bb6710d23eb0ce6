#include "ui/map/map_picture.h"

#include "ui/palette.h"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace astarscope::ui {
namespace {

// The colour table has the kinds of Cell first, then these.
constexpr std::uint8_t historyIndex = enumCount<Cell>;
constexpr std::uint8_t frontierIndex = historyIndex + 1;

void paintStart(QPainter& painter, QPointF centre, double radius)
{
    painter.setPen(QPen(Qt::black, 1.2));
    painter.setBrush(QColor(colours::start));
    painter.drawEllipse(centre, 0.8 * radius, 0.8 * radius);
}

void paintGoal(QPainter& painter, QPointF centre, double radius)
{
    QPolygonF star;
    for (int corner = 0; corner < 10; ++corner) {
        const double angle = corner * std::numbers::pi / 5;
        star << centre + radius * (corner % 2 == 0 ? 1.3 : 0.55) * QPointF(std::sin(angle), -std::cos(angle));
    }
    painter.setPen(QPen(Qt::black, 1.2));
    painter.setBrush(QColor(colours::goal));
    painter.drawPolygon(star);
}

void paintPath(QPainter& painter, const QPolygonF& line, double width)
{
    for (const auto& [colour, extra] :
         {std::pair{QColor(Qt::white), 2.0}, std::pair{QColor(colours::path), 0.0}}) {
        painter.setPen(QPen(colour, width + extra, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        // Stroking takes more than linear time in a line's length, so a long path goes in pieces.
        constexpr qsizetype piece = 64;
        for (qsizetype first = 0; first + 1 < line.size(); first += piece)
            painter.drawPolyline(line.data() + first,
                                 static_cast<int>(std::min(piece + 1, line.size() - first)));
    }
}

/// Only the path's corners, and of those only one to a pixel.
QPolygonF outlineOf(const std::vector<Point>& path, GridSize size, const QRectF& place)
{
    QPolygonF line;
    for (std::size_t i = 0; i < path.size(); ++i) {
        const QPointF centre = centreOf(path[i], size, place);
        const bool isEnd = i == 0 || i + 1 == path.size();
        if (isEnd || ((path[i - 1].x + path[i + 1].x != 2 * path[i].x ||
                       path[i - 1].y + path[i + 1].y != 2 * path[i].y) &&
                      (centre - line.back()).manhattanLength() >= 1))
            line << centre;
    }
    return line;
}

} // namespace

QPointF centreOf(Point cell, GridSize size, const QRectF& place)
{
    return place.topLeft() + place.width() / size.width * QPointF(cell.x + 0.5, cell.y + 0.5);
}

double markerRadius(GridSize size, const QRectF& place)
{
    return std::max(7.0, 0.35 * place.width() / size.width);
}

MapPicture MapPicture::of(const SearchReplay& search, std::int32_t step)
{
    return {&search.start().map, search.start().endpoints, &search, std::min(step, search.steps())};
}

QImage MapPicture::cells() const
{
    const GridSize size = map->size;
    QImage image(size.width, size.height, QImage::Format_Indexed8);
    image.setColorTable({colours::wall, colours::freeCell, colours::unknownCell, colours::freeCell,
                         colours::history, colours::frontier});
    const std::int32_t now = step;
    for (int y = 0; y < image.height(); ++y) {
        const std::int32_t first = size.indexOf({0, y});
        uchar* const row = image.scanLine(y);
        std::transform(&map->cells[first], &map->cells[first] + size.width, row,
                       [](Cell cell) { return static_cast<uchar>(cell); });
        if (!search)
            continue;
        const std::int32_t* const selectedAt = &search->selectedAt()[first];
        const std::int32_t* const openedAt = &search->openedAt()[first];
        for (int x = 0; x < size.width; ++x) {
            const uchar unlessSelected = openedAt[x] <= now ? frontierIndex : row[x];
            row[x] = selectedAt[x] <= now ? historyIndex : unlessSelected;
        }
    }
    return image;
}

QRectF MapPicture::fit(const QRectF& room, double pixelRatio) const
{
    const GridSize size = map->size;
    double pixelsPerCell = pixelRatio * std::min(room.width() / size.width, room.height() / size.height);
    if (std::floor(pixelsPerCell) >= 0.85 * pixelsPerCell)
        pixelsPerCell = std::floor(pixelsPerCell);
    const QSizeF extent = QSizeF(size.width, size.height) * pixelsPerCell / pixelRatio;
    const QPointF corner = room.center() - QPointF(extent.width(), extent.height()) / 2;
    return {QPointF((corner * pixelRatio).toPoint()) / pixelRatio, extent};
}

void MapPicture::paint(QPainter& painter, const QRectF& place, double pixelRatio) const
{
    // Scaling here keeps cells crisp in viewers that would blur a small bitmap; when shrinking, averaging
    // keeps thin walls from vanishing.
    const QSize pixels = (place.size() * pixelRatio).toSize().expandedTo({1, 1});
    const bool shrinks = pixels.width() < map->size.width;
    painter.save();
    painter.drawImage(place, cells()
                                 .convertToFormat(QImage::Format_RGB32)
                                 .scaled(pixels, Qt::IgnoreAspectRatio,
                                         shrinks ? Qt::SmoothTransformation : Qt::FastTransformation));
    painter.setPen(QPen(QColor(colours::wall), 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(place.adjusted(-0.5, -0.5, 0.5, 0.5));

    painter.setRenderHint(QPainter::Antialiasing);
    if (search)
        paintPath(painter, outlineOf(search->pathAt(step), map->size, place),
                  std::max(2.2, 0.25 * place.width() / map->size.width));
    paintStart(painter, centreOf(endpoints.start, map->size, place), markerRadius(map->size, place));
    paintGoal(painter, centreOf(endpoints.goal, map->size, place), markerRadius(map->size, place));
    painter.restore();
}

void MapPicture::paintLegend(QPainter& painter, const QRectF& row) const
{
    using Symbol = std::function<void(QPointF)>;
    const auto swatch = [&](QRgb colour) -> Symbol {
        return [&painter, colour](QPointF centre) {
            painter.setPen(QPen(Qt::gray, 0.8));
            painter.setBrush(QColor(colour));
            painter.drawRect(QRectF(centre - QPointF(5, 5), QSizeF(10, 10)));
        };
    };
    std::vector<std::pair<QString, Symbol>> entries{
        {"wall", swatch(colours::wall)},
        {"history", swatch(colours::history)},
        {"frontier", swatch(colours::frontier)},
        {"path",
         [&](QPointF centre) {
             paintPath(painter, QPolygonF({centre - QPointF(5, 0), centre + QPointF(5, 0)}), 2.2);
         }},
        {"start", [&](QPointF centre) { paintStart(painter, centre, 5.5); }},
        {"goal", [&](QPointF centre) { paintGoal(painter, centre, 5.5); }},
    };
    if (std::find(map->cells.begin(), map->cells.end(), Cell::Unknown) != map->cells.end())
        entries.insert(entries.begin() + 1, {"unknown", swatch(colours::unknownCell)});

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

} // namespace astarscope::ui
