#include "ui/map/map_raster.h"

#include "core/base/vectorised.h"
#include "ui/widgets/colours.h"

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
    const auto channels = [&](QRgb mask) {
        return ((under & mask) * (256 - weight) + (over & mask) * weight) >> 8 & mask;
    };
    return 0xff000000 | channels(0xff00ff) | channels(0x00ff00);
}

class Rasteriser {
public:
    Rasteriser(const MapScene& scene, std::vector<Span> columns)
        : m_scene(scene),
          m_shading(scene.shading && scene.shading->valueAt ? &*scene.shading : nullptr),
          m_columns(std::move(columns)),
          m_firstColumn(m_columns.front().first),
          m_tallies(m_columns.back().end - m_firstColumn)
    {
    }

    void drawRow(Span rows, QRgb* pixels)
    {
        rows.end = std::min(rows.end, rows.first + mostCellsAcross);
        std::fill(m_tallies.begin(), m_tallies.end(), 0);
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

        const Colours& theme = *m_scene.colours;
        QRgb colour = mix(theme.freeCell, theme.unknownCell, countIn(tally, UnknownShift), cells - walls);
        colour = mix(colour, theme.gradedCell, countIn(tally, GradedShift), cells - walls);
        if (m_scene.layers.history)
            colour = mix(colour, theme.history, countIn(tally, HistoryShift), cells - walls);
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
    QImage image(pixels, QImage::Format_RGB32);
    for (int y = 0; y < pixels.height(); ++y) {
        if (y > 0 && rows[y] == rows[y - 1])
            std::copy_n(image.constScanLine(y - 1), image.bytesPerLine(), image.scanLine(y));
        else
            rasteriser.drawRow(rows[y], reinterpret_cast<QRgb*>(image.scanLine(y)));
    }
    return image;
}

} // namespace astarscope::ui
