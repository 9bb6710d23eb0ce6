#include "app/cli/typed_endpoints.h"

#include "core/base/text.h"
#include "core/maps/endpoints.h"
#include "core/storage/input_file.h"

#include <cmath>

namespace astarscope::app {
namespace {

std::optional<Metres> parseMetres(std::string_view text)
{
    const auto comma = text.find(',');
    if (comma == std::string_view::npos)
        return std::nullopt;
    const auto x = parseNumber(text.substr(0, comma));
    const auto y = parseNumber(text.substr(comma + 1));
    if (!x || !y || !std::isfinite(*x) || !std::isfinite(*y))
        return std::nullopt;
    return Metres{*x, *y};
}

std::string describe(Metres position)
{
    return concat(withDecimals(position.x, 2), ",", withDecimals(position.y, 2));
}

Point cellAtMetres(std::string_view end, const std::string& text, const MapReading& reading)
{
    const auto position = parseMetres(text);
    if (!position)
        throw InputError(concat("'", text, "' is not a position: write it in metres as X,Y, like -1.5,4.25"));
    const WorldFrame& frame = *reading.frame;
    const Point cell = frame.cellAt(*position);
    if (!frame.size.contains(cell))
        throw InputError(concat("the ", end, " at ", text, " m is off the map, whose corner cells lie at ",
                                describe(frame.centreOf({0, frame.size.height - 1})), " m and ",
                                describe(frame.centreOf({frame.size.width - 1, 0})), " m"));
    namingFile(concat("at ", text, " m"), [&] { checkEnd(reading.map, end, cell, SwapHint::No); });
    return cell;
}

Point cellOf(std::string_view end, const std::string& text, const MapReading& reading, bool isInMetres)
{
    if (isInMetres)
        return cellAtMetres(end, text, reading);
    if (reading.frame && parseMetres(text) && text.find_first_of(".-") != std::string::npos)
        throw InputError(
            concat("the ", end, " ", text, " is not a column and a row; for metres, add --metres"));
    const Point cell = parsePoint(text);
    checkEnd(reading.map, end, cell, SwapHint::Yes);
    return cell;
}

} // namespace

Endpoints TypedEndpoints::on(const MapReading& reading, const std::string& file) const
{
    Endpoints ends;
    namingFile(file, [&] {
        if (areInMetres && !reading.frame)
            throw InputError("--metres needs a ROS map's YAML, which states the resolution and the origin");
        requireFreeCell(reading.map);
        if (!start || !goal)
            ends = reading.ends ? *reading.ends : defaultEndpoints(reading.map);
    });
    if (start)
        ends.start = cellOf("start", *start, reading, areInMetres);
    if (goal)
        ends.goal = cellOf("goal", *goal, reading, areInMetres);
    return ends;
}

} // namespace astarscope::app
