#include "ui/map/map_legend.h"

#include "ui/common/wording.h"
#include "ui/map/map_symbols.h"

#include <QPainter>

#include <cstring>

namespace astarscope::ui {
namespace {

using Symbol = std::function<void(QPainter&, QPointF)>;
using Entries = std::vector<std::pair<QString, Symbol>>;

Entries entriesOf(const MapScene& scene, RareCells rare)
{
    const Colours& theme = *scene.colours;
    const auto swatch = [](QRgb colour) -> Symbol {
        return [colour](QPainter& painter, QPointF centre) {
            painter.fillRect(QRectF(centre - QPointF(4.5, 4.5), QSizeF(9, 9)), colour);
        };
    };
    const bool isCovered = scene.layers.field != Field::None && scene.layers.field != Field::Softmax;
    Entries entries;
    if (scene.layers.history && !isCovered)
        entries.emplace_back(scene.showsPicture() ? "history: paler" : "history",
                             swatch(scene.showsPicture() ? qRgb(170, 202, 144) : theme.history));
    if (scene.layers.frontier && (!isCovered || scene.layers.field == Field::Order))
        entries.emplace_back("frontier", swatch(theme.frontier));
    if (scene.layers.path) {
        entries.emplace_back("path", [&theme](QPainter& painter, QPointF centre) {
            paintPath(painter, theme, QPolygonF({centre - QPointF(4, 0), centre + QPointF(4, 0)}), 2.2);
        });
    }
    if (scene.showsCoarseGraph()) {
        entries.emplace_back("coarse graph", [&theme](QPainter& painter, QPointF centre) {
            painter.setPen(QPen(QColor(theme.coarseGraph), 1));
            painter.drawLine(centre - QPointF(5, 0), centre + QPointF(5, 0));
            painter.drawLine(centre, centre - QPointF(4, 4));
            painter.drawLine(centre, centre - QPointF(4, -4));
        });
    }
    if (!scene.demonstration().empty()) {
        entries.emplace_back("demonstration", [](QPainter& painter, QPointF centre) {
            paintDemonstration(painter, QPolygonF({centre - QPointF(3, 0), centre + QPointF(3, 0)}), 2.2);
        });
    }
    if (scene.showsTerrain() && !isCovered)
        entries.emplace_back("costly", swatch(theme.terrain));
    if (rare.unknown)
        entries.emplace_back("unknown", swatch(theme.unknownCell));
    if (rare.graded)
        entries.emplace_back("graded", swatch(theme.gradedCell));
    entries.emplace_back(
        "start", [&theme](QPainter& painter, QPointF centre) { paintStart(painter, theme, centre, 5); });
    entries.emplace_back(
        "goal", [&theme](QPainter& painter, QPointF centre) { paintGoal(painter, theme, centre, 5); });
    if (!scene.showsPicture())
        entries.emplace_back("wall", swatch(theme.wall));
    return entries;
}

TextBox textAt(const QString& text, double left, const QRectF& row, const QFont& font, const Colours& theme)
{
    const QSizeF size = sizeOfText(text, font);
    return {text, {QPointF(left, row.center().y() - size.height() / 2), size}, theme.text};
}

} // namespace

void LegendRow::paint(QPainter& painter, const QFont& font) const
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    paintMarks(painter);
    painter.restore();
    paintTexts(painter, texts, font);
}

RareCells RareCells::in(const OccupancyMap& map)
{
    const auto has = [&](Cell kind) {
        return std::memchr(map.cells.data(), static_cast<int>(kind), map.cells.size()) != nullptr;
    };
    return {has(Cell::Unknown), has(Cell::Graded)};
}

LegendRow layOutSymbols(const MapScene& scene, RareCells rare, const QFont& font, const QRectF& row)
{
    constexpr double symbolWidth = 16;
    const double gap = sizeOfText("0", font).height();
    Entries entries = entriesOf(scene, rare);
    const auto width = [&] {
        double sum = -gap;
        for (const auto& entry : entries)
            sum += symbolWidth + sizeOfText(entry.first, font).width() + gap;
        return sum;
    };
    while (!entries.empty() && width() > row.width())
        entries.pop_back();

    LegendRow legend;
    double x = row.center().x() - width() / 2;
    for (const auto& entry : entries) {
        legend.texts.push_back(textAt(entry.first, x + symbolWidth, row, font, *scene.colours));
        x = legend.texts.back().rect.right() + gap;
    }
    legend.paintMarks = [entries, texts = legend.texts](QPainter& painter) {
        for (std::size_t index = 0; index < entries.size(); ++index)
            entries[index].second(painter, {texts[index].rect.left() - 9.5, texts[index].rect.center().y()});
    };
    return legend;
}

LegendRow layOutScale(const Shading& shading, const Colours& theme, const QFont& font, const QRectF& row)
{
    const auto widthOf = [&](const QString& text) { return sizeOfText(text, font).width(); };
    if (!shading.valueAt) {
        const QString text = fittedText(capitalised(shading.title), font, row.width());
        return {{textAt(text, row.center().x() - widthOf(text) / 2, row, font, theme)}};
    }
    constexpr double shortestBar = 40;
    const ColourScale scale = shading.scale;
    const QString lowest = (scale.isSigned ? "≤ " : "") + QString::number(scale.lowest, 'g', 3);
    QString after = scale.isSigned ? "≥ " + QString::number(scale.highest, 'g', 3) : roughly(scale.highest);
    if (scale.isSigned &&
        widthOf(shading.title + lowest + after + ":  , root scale") + shortestBar + 10 < row.width())
        after += ", root scale";
    const QString before = fittedText(shading.title + ':', font,
                                      row.width() - widthOf(lowest + after + "  ") - shortestBar - 10) +
                           "  " + lowest;
    const double textWidth = widthOf(before) + widthOf(after) + 8;
    const double width = std::clamp(row.width() - textWidth, 8.0, 140.0);
    const double left = row.center().x() - (textWidth + width) / 2;
    const QRectF bar(left + widthOf(before) + 4, row.center().y() - 4.5, width, 9);
    return {{textAt(before, left, row, font, theme), textAt(after, bar.right() + 4, row, font, theme)},
            [=, &theme](QPainter& painter) {
                QLinearGradient ramp(bar.topLeft(), bar.topRight());
                for (int stop = 0; stop <= 8; ++stop)
                    ramp.setColorAt(stop / 8.0, scale.colourAt(static_cast<float>(stop) / 8, theme.isDark));
                painter.fillRect(bar, ramp);
            }};
}

} // namespace astarscope::ui
