#include "ui/export/map_row.h"

#include "ui/common/wording.h"

#include <QPainter>

namespace astarscope::ui {
namespace {

constexpr double margin = 10; // For a marker on the edge.

} // namespace

MapRow::MapRow(const FigureRuns& runs, const FigureOptions& options, const QFont& font)
    : m_shading(runs.shading),
      m_layers(options.layers),
      m_font(font),
      m_line(sizeOfText("0", m_font).height())
{
    const bool showsEvery = options.plot == "map" && options.showsEveryMap && !m_shading;
    for (int index = 0; index < std::ssize(runs.searches); ++index) {
        const NamedRun& each = runs.searches[index];
        if (each.run->search() && (showsEvery || index == runs.mainMap))
            m_tiles.push_back({each, std::make_unique<SearchShader>(*each.run->search())});
    }
}

double MapRow::usualHeight(double width) const
{
    double tallest = 0.05;
    for (const Tile& tile : m_tiles) {
        const GridSize size = tile.search.run->search()->start().map.size;
        tallest = std::max(tallest, std::min(1.0, 1.0 * size.height / size.width));
    }
    return tileWidthIn(width) * tallest + captionHeight() + legendHeight();
}

void MapRow::layOut(const QRectF& room, std::int32_t step, double sharpness)
{
    m_sharpness = sharpness;
    m_texts.clear();
    const double width = tileWidthIn(room.width());
    QRectF place(room.left() + margin, room.top() + captionHeight(), width,
                 std::max(1.0, room.height() - captionHeight() - legendHeight()));
    RareCells rare;
    QRectF covered;
    for (Tile& tile : m_tiles) {
        tile.scene = MapScene::of(*tile.search.run->search(), step, m_layers);
        tile.scene.shading = m_shading ? *m_shading : tile.shader->shade(m_layers.field, step);
        tile.placement =
            Placement::fitting(tile.scene.map->size, place, sharpness, Placement::Cells::AnySize);
        covered |= tile.placement.rect();
        const RareCells own = RareCells::in(*tile.scene.map);
        rare = {rare.unknown || own.unknown, rare.graded || own.graded};
        place.translate(width + margin, 0);
    }
    shareOneScale();

    for (const Tile& tile : m_tiles) {
        double top = covered.top() - captionHeight() + margin / 2;
        QColor ink = m_tiles.size() > 1 ? lightColours.ofRun(*tile.search.colour) : QColor(lightColours.text);
        for (const QString& line : captionOf(tile)) {
            const QString text = fittedText(line, m_font, width + margin / 2);
            const QSizeF size = sizeOfText(text, m_font);
            m_texts.push_back({text,
                               {QPointF(tile.placement.rect().center().x() - size.width() / 2, top), size},
                               std::exchange(ink, lightColours.text)});
            top += m_line;
        }
    }
    const QRectF row(room.left() + 2, covered.bottom() + margin, room.width() - 4, m_line + 2);
    const auto richest =
        std::ranges::max_element(m_tiles, {}, [](const Tile& tile) { return tile.scene.showsCoarseGraph(); });
    m_legend = {layOutSymbols(richest->scene, rare, m_font, row)};
    const auto scaled = std::find_if(m_tiles.begin(), m_tiles.end() - 1, [](const Tile& tile) {
        return tile.scene.shading && tile.scene.shading->valueAt;
    });
    if (scaled->scene.shading)
        m_legend.push_back(
            layOutScale(*scaled->scene.shading, lightColours, m_font, row.translated(0, row.height())));
    for (const LegendRow& legend : m_legend)
        m_texts.insert(m_texts.end(), legend.texts.begin(), legend.texts.end());
}

void MapRow::paint(QPainter& painter) const
{
    for (const Tile& tile : m_tiles)
        paintScene(painter, tile.scene, tile.placement, tile.placement.rect(), m_sharpness);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const LegendRow& legend : m_legend)
        legend.paintMarks(painter);
    painter.restore();
}

double MapRow::tileWidthIn(double width) const
{
    return std::max(1.0, (width - margin) / static_cast<double>(m_tiles.size()) - margin);
}

double MapRow::captionHeight() const
{
    qsizetype lines = 1;
    for (const Tile& tile : m_tiles)
        lines = std::max<qsizetype>(lines, m_tiles.size() == 1                       ? 1
                                           : coarseNodesOf(*tile.search.run).empty() ? 2
                                                                                     : 3);
    return static_cast<double>(lines) * m_line + 1.5 * margin;
}

double MapRow::legendHeight() const
{
    return (m_shading || m_layers.field != Field::None ? 2 : 1) * (m_line + 2) + 1.5 * margin;
}

QStringList MapRow::captionOf(const Tile& tile) const
{
    const Run& run = *tile.search.run;
    const QString steps = textOf(counted(tile.scene.step, "step"));
    const QString nodes = textOf(coarseNodesOf(run));
    if (m_tiles.size() > 1)
        return QStringList{tile.search.name, steps, nodes.trimmed()}.mid(0, nodes.isEmpty() ? 2 : 3);
    return {(run.origin() ? describeOrigin(*run.origin()) : tile.search.name) +
            textOf(": ", run.search()->start().mapName, ", ", tile.scene.map->size, ", after ") + steps +
            nodes};
}

/// One legend serves all maps, so a colour must mean the same in each.
void MapRow::shareOneScale()
{
    std::optional<ColourScale> shared;
    for (const Tile& tile : m_tiles) {
        if (!tile.scene.shading || !tile.scene.shading->valueAt)
            continue;
        const ColourScale own = tile.scene.shading->scale;
        shared = {std::min(own.lowest, shared.value_or(own).lowest),
                  std::max(own.highest, shared.value_or(own).highest), own.isSigned};
    }
    for (Tile& tile : m_tiles) {
        if (shared && tile.scene.shading)
            tile.scene.shading->scale = *shared;
    }
}

} // namespace astarscope::ui
