#include "core/formats/datasets/problem_row.h"

#include "core/base/text.h"
#include "core/formats/io/text_file.h"
#include "core/formats/map_file.h"
#include "core/maps/demonstration.h"
#include "core/maps/endpoints.h"
#include "core/storage/input_file.h"

#include <cmath>

namespace astarscope {
namespace {

constexpr std::uint64_t mostTableBytes = 64 << 20;

/// None if the file is no table of points. The columns of a wide grid may be lettered up to x and y too.
std::vector<CsvRow> rowsOfPoints(const std::filesystem::path& file)
try {
    constexpr std::size_t mostColumns = 16;
    if (!isText(readFileStart(file, 4096)))
        return {};
    std::vector<CsvRow> rows = parseCsvTable(readFile(file, mostTableBytes), "x");
    return !rows.empty() && rows.front().fields.size() <= mostColumns ? std::move(rows)
                                                                      : std::vector<CsvRow>();
} catch (const Error&) {
    return {}; // Reading it as a map will tell what is wrong with it.
}

/// Spreadsheets and NumPy write whole numbers as 31.0 or 3.1e+01 too.
std::int32_t integerIn(const CsvRow& row, const std::string& name)
{
    const std::string& text = fieldOf(row, name);
    const auto value = parseNumber(text);
    if (!value || *value != std::floor(*value) || std::abs(*value) > maxMapCells)
        throw InputError(concat("its ", name, ", '", text, "', is not a whole number"));
    return static_cast<std::int32_t>(*value);
}

} // namespace

std::vector<CsvRow> readProblemRows(const std::filesystem::path& table)
{
    return namingFile(table, [&] { return parseCsvTable(readFile(table, mostTableBytes), "start_x"); });
}

const std::string& fieldOf(const CsvRow& row, const std::string& name)
{
    const auto found = row.fields.find(name);
    if (found == row.fields.end())
        throw InputError(concat("it has no ", name));
    return found->second;
}

std::int32_t indexIn(const CsvRow& row)
{
    return row.fields.contains("index") ? integerIn(row, "index") : 0;
}

Endpoints endpointsIn(const CsvRow& row)
{
    return {{integerIn(row, "start_x"), integerIn(row, "start_y")},
            {integerIn(row, "goal_x"), integerIn(row, "goal_y")}};
}

Target::Target(const std::filesystem::path& file) : m_file(file)
{
    for (const CsvRow& row : rowsOfPoints(file)) {
        m_points.push_back(namingFile(concat(file.string(), ", line ", row.line), [&] {
            return Point{integerIn(row, "x"), integerIn(row, "y")};
        }));
    }
    if (!m_points.empty())
        return;
    MapReading reading = readMap(file);
    if (reading.map.size.width == 2 && !reading.warnings.empty())
        throw InputError(
            concat(file.string(), " has two columns; a list of points is a CSV file with the header x,y"));
    m_drawing = std::move(reading.map);
}

std::optional<GridSize> Target::grid() const
{
    return m_points.empty() ? std::optional(m_drawing.size) : std::nullopt;
}

std::vector<std::int32_t> Target::cellsOn(const OccupancyMap& map, const Endpoints& ends, Moves moves,
                                          FileNotes& warnings) const
{
    if (!m_points.empty())
        return listedCellsOn(map, ends, moves, warnings);
    if (m_drawing.size != map.size || (!map.picture && !m_drawing.isPassableAt(ends.start)))
        throw InputError("its target must be the size of its map, and bright along a path from the start");
    std::vector<std::int32_t> cells;
    for (std::int32_t cell = 0; cell < map.size.cells(); ++cell) {
        if (isPassable(m_drawing.cells[cell]))
            cells.push_back(cell);
    }
    // A picture has nothing else to learn from, whereas a map's walls still guide its search.
    const std::optional<std::string> flaw = flawOfDemonstration(cells, map.size, ends, moves);
    if (flaw && map.picture)
        throw InputError(*flaw);
    if (flaw)
        warnings.add(m_file, *flaw);
    return cells;
}

std::vector<std::int32_t> Target::listedCellsOn(const OccupancyMap& map, const Endpoints& ends, Moves moves,
                                                FileNotes& warnings) const
{
    for (const Point point : m_points)
        checkEnd(map, "demonstration's point", point, SwapHint::No);
    if (m_points.front() != ends.start || m_points.back() != ends.goal)
        throw InputError(concat("the demonstration runs from ", m_points.front(), " to ", m_points.back(),
                                ", and not from its start, ", ends.start, ", to its goal, ", ends.goal));
    const std::vector<Point> path = joinPoints(m_points, moves);
    for (const Point point : path)
        checkEnd(map, "demonstration's point", point, SwapHint::No);
    std::vector<std::int32_t> cells = cellsOf(path, map.size);
    if (cells != cellsOf(m_points, map.size))
        warnings.add(m_file,
                     "the demonstration has gaps between its points, which were closed by straight lines");
    return cells;
}

} // namespace astarscope
