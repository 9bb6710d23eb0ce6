#include "ui/map/cell_card.h"

#include "ui/common/wording.h"

#include <QPainter>
#include <QPalette>

#include <cmath>

namespace astarscope::ui {
namespace {

QString describeProgress(const SearchReplay& search, std::int32_t cell, std::int32_t step)
{
    const std::int32_t selected = search.selectedAt()[cell];
    if (selected <= step)
        return textOf("expanded at step ", groupDigits(selected));
    return textOf(search.openedAt()[cell] <= step ? "open; " : "unseen; ",
                  selected == SearchReplay::never ? "never expanded"
                                                  : concat("expanded at step ", groupDigits(selected)));
}

} // namespace

QStringList describeCell(const MapScene& scene, Point cell, const std::optional<WorldFrame>& frame)
{
    const Cell kind = (*scene.map)[cell];
    QStringList lines{textOf(cell, ": ", kind == Cell::Occupied ? "wall" : nameOf(kind))};
    if (frame) {
        const Metres centre = frame->centreOf(cell);
        lines.front() += textOf(", at ", withDecimals(centre.x, 2), " m, ", withDecimals(centre.y, 2), " m");
    }
    if (!isPassable(kind))
        return lines;
    const std::int32_t index = scene.map->size.indexOf(cell);
    if (!scene.map->costs.empty())
        lines.front() += ", true cost " + QString::number(scene.map->costs[index], 'g', 6);
    if (scene.search) {
        const CellValues values = valuesAt(*scene.search, cell, scene.step);
        const auto number = [](std::optional<double> value) {
            return !value ? "–" : *value > 1e37 ? "∞" : QString::number(*value, 'g', 6);
        };
        lines << describeProgress(*scene.search, index, scene.step)
              << "g " + number(values.g) + "   h " + number(values.h) + "   f " + number(values.f)
              << "cost " + number(values.cost) + "   parent " +
                     (values.parent ? textOf(*values.parent) : "–");
    }
    const bool isToldAlready = (scene.layers.field >= Field::Order && scene.layers.field <= Field::Cost) ||
                               scene.layers.field == Field::Heuristic;
    if (scene.shading && scene.shading->valueAt && !isToldAlready &&
        !std::isnan(scene.shading->valueAt(index)))
        lines << scene.shading->title + ": " + roughly(scene.shading->valueAt(index));
    return lines;
}

void paintCard(QPainter& painter, const QStringList& lines, QPointF anchor, const QRectF& room,
               const QPalette& palette)
{
    constexpr double gap = 16;
    const QString text = lines.join('\n');
    QRectF card = painter.boundingRect(QRectF(), Qt::TextDontClip, text).adjusted(-6, -4, 6, 4);
    const auto beside = [](double place, double length, double least, double most) {
        return std::max(least, place + gap + length <= most ? place + gap : place - gap - length);
    };
    card.moveTo(beside(anchor.x(), card.width(), room.left(), room.right()),
                beside(anchor.y(), card.height(), room.top(), room.bottom()));
    painter.setPen(palette.color(QPalette::Mid));
    painter.setBrush(palette.base());
    painter.drawRoundedRect(card, 3, 3);
    painter.setPen(palette.color(QPalette::Text));
    painter.drawText(card.adjusted(6, 4, 0, 0), text);
}

} // namespace astarscope::ui
