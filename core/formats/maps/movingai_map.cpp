#include "core/formats/maps/movingai_map.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/io/text_file.h"
#include "core/formats/maps/map_options.h"

#include <array>

namespace astarscope {
namespace {

constexpr std::array<Cell, 256> cellOfLetter = [] {
    std::array<Cell, 256> cells{};
    for (Cell& cell : cells)
        cell = Cell::Unknown;
    for (const unsigned char letter : std::string_view(".GgSsEe"))
        cells[letter] = Cell::Free;
    for (const unsigned char letter : std::string_view("@OoTtWw"))
        cells[letter] = Cell::Occupied;
    return cells;
}();

GridSize readHeader(Lines& lines)
{
    std::optional<std::int64_t> width;
    std::optional<std::int64_t> height;
    while (auto line = lines.next()) {
        const std::string key = lowerCase(takeWord(*line));
        if (key == "map") {
            if (!width || !height)
                lines.fail(concat("the header ends with no ", width ? "height" : "width"));
            return checkedGridSize(*width, *height);
        }
        if (key == "width" || key == "height") {
            const auto length = parseInteger(*line);
            if (!length)
                lines.fail(concat("the ", key, ", ", excerpt(trimmed(*line)), ", is not a whole number"));
            (key == "width" ? width : height) = length;
        } else if (key != "type" && !key.starts_with('#')) {
            lines.fail(concat(excerpt(key), " is none of a MovingAI header's type, height, width and map"));
        }
    }
    throw InputError("the MovingAI map is cut off inside its header");
}

} // namespace

bool isMovingAiMap(std::string_view text)
{
    std::string_view line = Lines(text).next().value_or("");
    return lowerCase(takeWord(line)) == "type" && lowerCase(takeWord(line)) == "octile";
}

MapReading parseMovingAiMap(std::string_view text, const MapOptions& options)
{
    checkMapOptions(options, 1);
    Lines lines(text);
    MapReading reading{.format = "MovingAI map",
                       .rule = "letter: '.', G, S and E are free; '@', O, T and W are walls"};
    OccupancyMap& map = reading.map;
    map.size = readHeader(lines);
    map.cells.reserve(std::min<std::size_t>(map.size.cells(), text.size()));

    bool hasWater = false;
    std::optional<std::string> strangeLetter;
    for (int y = 0; y < map.size.height; ++y) {
        const std::string_view row = trimmed(lines.next().value_or(""));
        if (row.empty())
            throw InputError(concat("the MovingAI map is cut off: it has ", counted(y, "row"),
                                    ", and its header states ", groupDigits(map.size.height)));
        if (std::ssize(row) != map.size.width)
            lines.fail(concat("the row ", std::ssize(row) < map.size.width ? "is cut off: it " : "", "has ",
                              counted(std::ssize(row), "letter"), ", and the header states ",
                              groupDigits(map.size.width)));
        for (const char& letter : row) {
            map.cells.push_back(cellOfLetter[static_cast<unsigned char>(letter)]);
            hasWater |= letter == 'W' || letter == 'w';
            if (map.cells.back() == Cell::Unknown && !strangeLetter)
                strangeLetter = concat(excerpt({&letter, 1}), " on line ", lines.number());
        }
    }
    if (lines.next())
        lines.fail(
            concat("there are more rows than the ", groupDigits(map.size.height), " that the header states"));

    if (hasWater)
        reading.warnings.emplace_back(
            "its water (W) is read as wall, since no step leads between land and water");
    if (strangeLetter)
        reading.warnings.push_back(
            concat("letters that the format lacks, such as ", *strangeLetter, ", are unknown cells"));
    if (options.threshold)
        reading.warnings.emplace_back("a threshold has no effect on a map of letters");
    return adjusted(std::move(reading), options);
}

} // namespace astarscope
