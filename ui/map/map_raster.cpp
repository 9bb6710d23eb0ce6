#include "ui/map/map_raster.h"

#include "core/base/vectorised.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace astarscope::ui {
namespace {

/// The cells along one axis that fall into a pixel; always at least one.
struct Span {
    int first = 0;
    int end = 1;

    int count() const { return end - first; }
    friend bool operator==(Span, Span) = default;
};

std::vector<Span> spansOf(double from, double length, int pixels, int cells)
{
    const double perPixel = length / pixels;
    const auto cellAt = [&](double pixel) {
        return std::clamp(static_cast<int>(from + pixel * perPixel), 0, cells - 1);
    };
    std::vector<Span> spans(pixels);
    for (int pixel = 0; pixel < pixels; ++pixel) {
        const int first = cellAt(perPixel <= 1 ? pixel + 0.5 : pixel);
        const int end = pixel + 1 == pixels ? std::min(cells, qRound(from + length)) : cellAt(pixel + 1);
        spans[pixel] = {first, perPixel <= 1 ? first + 1 : std::max(end, first + 1)};
    }
    return spans;
}

/// How many cells of each kind a column of a pixel's rows holds: five counts of 12 bits, added as one.
using Tally = std::uint64_t;
enum TallyShift { WallShift = 0, UnknownShift = 12, GradedShift = 24, HistoryShift = 36, FrontierShift = 48 };
constexpr int mostCellsAcross = 63; // So that no count of a pixel overflows.

int countIn(Tally tally, TallyShift shift)
{
    return static_cast<int>(tally >> shift & 0xfff);
}

ASTARSCOPE_VECTORISED void tallyMap(const Cell* cells, Tally* tallies, int count)
{
    for (int x = 0; x < count; ++x)
        tallies[x] += std::uint32_t{cells[x] == Cell::Occupied} |
                      std::uint32_t{cells[x] == Cell::Unknown} << UnknownShift |
                      std::uint32_t{cells[x] == Cell::Graded} << GradedShift;
}

ASTARSCOPE_VECTORISED void tallySearch(const std::int32_t* openedAt, const std::int32_t* selectedAt,
                                       std::int32_t step, Tally* tallies, int count)
{
    for (int x = 0; x < count; ++x) {
        const std::uint32_t unlessSelected = openedAt[x] <= step ? 1U << (FrontierShift - HistoryShift) : 0;
        tallies[x] += Tally{selectedAt[x] <= step ? 1U : unlessSelected} << HistoryShift;
    }
}

QRgb mix(QRgb under, QRgb over, int part, int whole)
{
    if (part <= 0 || part >= whole)
        return part <= 0 ? under : over;
    const auto weight = static_cast<QRgb>(256 * part / whole);
    const auto twoChannels = [&](int shift) {
        constexpr QRgb mask = 0xff00ff;
        return (((under >> shift & mask) * (256 - weight) + (over >> shift & mask) * weight) >> 8 & mask)
               << shift;
    };
    return twoChannels(0) | twoChannels(8);
}

/// How dear a cell is, from 0 to 256, between the cheapest and the dearest of a sample of them.
class CostLevels {
public:
    explicit CostLevels(std::span<const float> costs) : m_costs(costs)
    {
        constexpr std::size_t mostSamples = 100'000;
        float highest = 0;
        for (std::size_t cell = 0; cell < costs.size(); cell += costs.size() / mostSamples + 1) {
            m_lowest = std::min(m_lowest, costs[cell]);
            highest = std::max(highest, costs[cell]);
        }
        m_range = highest > m_lowest ? highest - m_lowest : 1;
    }

    /// The root keeps slightly dearer ground in sight beside very dear ground.
    int at(std::int32_t cell) const
    {
        return static_cast<int>(256 *
                                std::sqrt(std::clamp((m_costs[cell] - m_lowest) / m_range, 0.0F, 1.0F)));
    }

private:
    std::span<const float> m_costs;
    float m_lowest = 1;
    float m_range = 1;
};

/// Over a picture, free cells are clear and the search lets the ground show through. All are premultiplied.
Colours coloursFor(const MapScene& scene)
{
    Colours colours = *scene.colours;
    if (scene.showsPicture()) {
        colours.freeCell = 0;
        colours.history = qPremultiply(qRgba(255, 255, 255, 85));
        colours.frontier = mix(0, colours.frontier, 3, 4);
    }
    return colours;
}

void drawPictureUnder(QImage& overlay, const OccupancyMap& map, const QRectF& cells)
{
    const Picture& picture = *map.picture;
    const QImage whole(picture.rgb.data(), picture.size.width, picture.size.height,
                       qsizetype{Picture::channels} * picture.size.width, QImage::Format_RGB888);
    const QRectF part(cells.topLeft() * map.tile(), cells.size() * map.tile());
    QPainter painter(&overlay);
    painter.setCompositionMode(QPainter::CompositionMode_DestinationOver);
    painter.setRenderHint(QPainter::SmoothPixmapTransform, part.width() > overlay.width() / 2.0);
    painter.drawImage(overlay.rect(), whole, part);
    painter.fillRect(overlay.rect(), Qt::gray); // Rounding may leave an edge bare.
}

class Rasteriser {
public:
    Rasteriser(const MapScene& scene, std::vector<Span> columns)
        : m_scene(scene),
          m_colours(coloursFor(scene)),
          m_costLevels(scene.showsTerrain() ? std::span(scene.map->costs) : std::span<const float>()),
          m_shading(scene.shading && scene.shading->valueAt ? &*scene.shading : nullptr),
          m_columns(std::move(columns)),
          m_firstColumn(m_columns.front().first),
          m_tallies(m_columns.back().end - m_firstColumn)
    {
    }

    void drawRow(Span rows, QRgb* pixels)
    {
        rows.end = std::min(rows.end, rows.first + mostCellsAcross);
        std::ranges::fill(m_tallies, 0);
        const auto count = static_cast<int>(m_tallies.size());
        for (int y = rows.first; y < rows.end; ++y) {
            const std::int32_t first = m_scene.map->size.indexOf({m_firstColumn, y});
            tallyMap(&m_scene.map->cells[first], m_tallies.data(), count);
            if (m_scene.search)
                tallySearch(&m_scene.search->openedAt()[first], &m_scene.search->selectedAt()[first],
                            m_scene.step, m_tallies.data(), count);
        }
        for (std::size_t x = 0; x < m_columns.size(); ++x)
            pixels[x] =
                x > 0 && m_columns[x] == m_columns[x - 1] ? pixels[x - 1] : colourOf(m_columns[x], rows);
    }

private:
    QRgb colourOf(Span columns, Span rows)
    {
        columns.end = std::min(columns.end, columns.first + mostCellsAcross);
        Tally tally = 0;
        for (int x = columns.first; x < columns.end; ++x)
            tally += m_tallies[x - m_firstColumn];
        const int cells = columns.count() * rows.count();
        const int walls = countIn(tally, WallShift);
        const int frontier = countIn(tally, FrontierShift);

        const Colours& theme = m_colours;
        QRgb colour = mix(theme.freeCell, theme.unknownCell, countIn(tally, UnknownShift), cells - walls);
        colour = mix(colour, theme.gradedCell, countIn(tally, GradedShift), cells - walls);
        if (m_scene.layers.history)
            colour = mix(colour, theme.history, countIn(tally, HistoryShift), cells - walls);
        if (m_scene.showsTerrain()) // Never wholly, so that the history shows on the dearest ground too.
            colour = mix(colour, theme.terrain,
                         m_costLevels.at(m_scene.map->size.indexOf({columns.first, rows.first})), 400);
        if (m_scene.layers.frontier)
            colour = mix(colour, theme.frontier, frontier, std::max(columns.count(), rows.count()));
        if (m_shading && walls < cells) {
            const float value = valueIn(columns, rows, m_shading->isOnFrontier ? frontier > 0 : walls > 0);
            colour = std::isnan(value) ? colour : m_shading->scale.colourOf(value, theme.isDark);
        }
        return mix(colour, theme.wall, 3 * walls, 2 * cells);
    }

    /// The first cell's, or with `looksFurther` that of the first that has one.
    float valueIn(Span columns, Span rows, bool looksFurther) const
    {
        const OccupancyMap& map = *m_scene.map;
        float value = std::numeric_limits<float>::quiet_NaN();
        for (int y = rows.first; y < rows.end; ++y) {
            for (int x = columns.first; x < columns.end; ++x) {
                if (isPassable(map[{x, y}]))
                    value = m_shading->valueAt(map.size.indexOf({x, y}));
                if (!looksFurther || !std::isnan(value))
                    return value;
            }
        }
        return value;
    }

    const MapScene& m_scene;
    Colours m_colours;
    CostLevels m_costLevels;
    const Shading* m_shading;
    std::vector<Span> m_columns;
    int m_firstColumn;
    std::vector<Tally> m_tallies;
};

} // namespace

MapScene MapScene::of(const SearchReplay& search, std::int32_t step, const Layers& layers)
{
    return {&search.start().map, search.start().endpoints, &search, std::min(step, search.steps()), layers};
}

QImage rasterise(const MapScene& scene, const QRectF& cells, QSize pixels)
{
    const GridSize size = scene.map->size;
    Rasteriser rasteriser(scene, spansOf(cells.left(), cells.width(), pixels.width(), size.width));
    const std::vector<Span> rows = spansOf(cells.top(), cells.height(), pixels.height(), size.height);
    QImage image(pixels, scene.showsPicture() ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
    for (int y = 0; y < pixels.height(); ++y) {
        if (y > 0 && rows[y] == rows[y - 1])
            std::copy_n(image.constScanLine(y - 1), image.bytesPerLine(), image.scanLine(y));
        else
            rasteriser.drawRow(rows[y], reinterpret_cast<QRgb*>(image.scanLine(y)));
    }
    if (scene.showsPicture())
        drawPictureUnder(image, *scene.map, cells);
    return std::move(image).convertToFormat(QImage::Format_RGB32);
}

} // namespace astarscope::ui
