#include "core/formats/scenario_file.h"

#include "core/base/text.h"
#include "core/formats/io/text_file.h"
#include "core/settings/setting.h"
#include "core/storage/input_file.h"

#include <cmath>
#include <map>
#include <utility>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view fieldsAreMissing =
    "the row is cut off, or is not bucket, map, width, height, start x and y, goal x and y, and length";

/// Takes a row's fields from its end, because the map's name before them may hold spaces.
class RowFromEnd {
public:
    RowFromEnd(std::string_view line, const Lines& lines) : m_rest(trimmed(line)), m_lines(lines)
    {
        takeWord(m_rest); // The bucket.
    }

    std::string_view rest() const { return trimmed(m_rest); }

    bool endsWithSize() const
    {
        RowFromEnd ahead = *this;
        return parseInteger(ahead.takeField()) && parseInteger(ahead.takeField()) && !ahead.rest().empty();
    }

    double takeLength()
    {
        const std::string_view field = takeField();
        const auto length = parseNumber(field);
        if (!length || !std::isfinite(*length) || *length < 0)
            fail(field, "a length like 12.5");
        return *length;
    }

    Point takePair()
    {
        const std::int32_t second = takeInteger();
        return {takeInteger(), second};
    }

private:
    std::string_view takeField()
    {
        const std::string_view text = rest();
        m_rest = text.substr(0, text.find_last_of(" \t") + 1);
        return text.substr(m_rest.size());
    }

    std::int32_t takeInteger()
    {
        const std::string_view field = takeField();
        const auto number = parseInteger(field);
        if (!number || !std::in_range<std::int32_t>(*number))
            fail(field, "a whole number");
        return static_cast<std::int32_t>(*number);
    }

    [[noreturn]] void fail(std::string_view field, std::string_view expected) const
    {
        m_lines.fail(rest().empty() ? std::string(fieldsAreMissing)
                                    : concat(excerpt(field), " is not ", expected));
    }

    std::string_view m_rest;
    const Lines& m_lines;
};

std::vector<ScenarioPart> parseScenario(std::string_view text)
{
    std::vector<ScenarioPart> parts;
    std::map<std::pair<std::string_view, std::string>, std::size_t> indexOfPart;
    bool statesSizes = false;
    for (Lines lines(text); const auto line = lines.next();) {
        std::string_view words = *line;
        const std::string first = lowerCase(takeWord(words));
        if (first.starts_with('#'))
            continue;
        if (first == "version") {
            if (parseNumber(words) != 1 && parseNumber(words) != 0)
                lines.fail(
                    concat("version ", excerpt(trimmed(words)), " of the scenario format is not known"));
            statesSizes = parseNumber(words) == 1;
            continue;
        }
        RowFromEnd fields(*line, lines);
        ScenarioRow row{.line = lines.number(), .length = fields.takeLength()};
        row.endpoints.goal = fields.takePair();
        row.endpoints.start = fields.takePair();
        std::optional<GridSize> size;
        if (statesSizes || fields.endsWithSize()) {
            const Point lengths = fields.takePair();
            size =
                namingFile(concat("line ", row.line), [&] { return checkedGridSize(lengths.x, lengths.y); });
        }
        if (fields.rest().empty())
            lines.fail(fieldsAreMissing);
        const auto [entry, isNew] =
            indexOfPart.try_emplace({fields.rest(), size ? toText(*size) : ""}, parts.size());
        if (isNew)
            parts.push_back({std::string(fields.rest()), size});
        parts[entry->second].rows.push_back(row);
    }
    if (parts.empty())
        throw InputError("the scenario has no rows");
    return parts;
}

/// Unlike resized(), this may lose a thin wall; the stated lengths were found on maps scaled in this way.
OccupancyMap sampled(const OccupancyMap& map, GridSize size)
{
    OccupancyMap result(size, Cell::Unknown);
    for (std::int32_t index = 0; index < size.cells(); ++index) {
        const Point cell = size.pointAt(index);
        result[cell] = map[{static_cast<std::int32_t>(std::int64_t{cell.x} * map.size.width / size.width),
                            static_cast<std::int32_t>(std::int64_t{cell.y} * map.size.height / size.height)}];
    }
    return result;
}

} // namespace

std::vector<ScenarioPart> readScenario(const fs::path& path)
{
    constexpr std::uint64_t mostBytes = 64 << 20;
    return namingFile(path, [&] { return parseScenario(decodeText(readFile(path, mostBytes))); });
}

fs::path findScenarioMap(const fs::path& scenario, const ScenarioPart& part)
{
    const fs::path folder = scenario.parent_path();
    const fs::path name = portablePath(part.mapName);
    for (const fs::path& place : {folder / name, folder / name.filename(), folder / ".." / name,
                                  folder / "../.." / name, folder / ".." / name.filename()}) {
        if (isFile(place))
            return place;
    }
    throw InputError(concat(scenario.string(), ": line ", part.rows.front().line, ": the map ", part.mapName,
                            " is neither beside the scenario nor above it; name it with ",
                            optionName("map")));
}

MapReading readScenarioMap(const fs::path& map, const ScenarioPart& part)
{
    MapReading reading = readMap(map);
    if (part.size && *part.size != reading.map.size) {
        reading.warnings.push_back(concat("it is ", reading.map.size, ", and was scaled to the ", *part.size,
                                          " that the scenario states"));
        reading.map = sampled(reading.map, *part.size);
        if (reading.frame)
            reading.frame = reading.frame->resized(*part.size);
    }
    return reading;
}

} // namespace astarscope
