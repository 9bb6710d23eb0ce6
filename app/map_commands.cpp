#include "app/commands.h"
#include "core/base/text.h"
#include "core/formats/map_file.h"
#include "core/formats/output_file.h"
#include "core/runs/json_object.h"

#include <iostream>

namespace astarscope::app {
namespace {

/// Zero-padded, so that the files sort in order.
std::string fileNameOf(MapKind kind, int index, int count)
{
    const std::string number = toText(index);
    const std::size_t width = std::max<std::size_t>(4, toText(count - 1).size());
    return concat(nameOf(kind), "_", std::string(width - number.size(), '0'), number, ".png");
}

} // namespace

ExitCode showInfo(const InfoArguments& arguments)
{
    const MapReading reading = readMap(arguments.map);
    const OccupancyMap& map = reading.map;
    constexpr std::array kinds{Cell::Free, Cell::Occupied, Cell::Unknown, Cell::Graded};
    if (arguments.json) {
        JsonObject json;
        json.set("width", map.size.width);
        json.set("height", map.size.height);
        for (const Cell kind : kinds)
            json.set(std::string(nameOf(kind)), map.count(kind));
        json.set("format", reading.format);
        json.set("rule", reading.rule);
        std::cout << json.indented() << '\n';
        return ExitCode::Done;
    }
    std::cout << concat(arguments.map, ": ", map.size.width, " wide by ", map.size.height, " high; ",
                        reading.format, "\n", "Read by ", reading.rule, "\n");
    for (const Cell kind : kinds)
        std::cout << concat(groupDigits(map.count(kind)), " ", nameOf(kind),
                            kind == kinds.back() ? "\n" : ", ");
    return ExitCode::Done;
}

ExitCode generate(const GenerateArguments& arguments)
{
    const GridSize size = parseGridSize(arguments.size);
    createFolder(arguments.out);

    int replaced = 0;
    for (int index = 0; index < arguments.count; ++index) {
        const auto path =
            std::filesystem::path(arguments.out) / fileNameOf(arguments.kind, index, arguments.count);
        std::error_code ignored;
        replaced += std::filesystem::exists(path, ignored) ? 1 : 0;
        // Sets with neighbouring seeds share no map, so one can test what another trained.
        const std::uint64_t seed = static_cast<std::uint64_t>(arguments.seed) << 32 | index;
        writeMapImage(path, generateMap(arguments.kind, size, seed));
    }
    if (replaced > 0)
        std::cerr << "astarscope: warning: replaced " << counted(replaced, "earlier map") << " in "
                  << arguments.out << '\n';
    JsonObject json;
    json.set("count", arguments.count);
    json.set("out", arguments.out);
    std::cout << (arguments.json ? json.indented()
                                 : concat("Wrote ", counted(arguments.count, "map"), " of ", size, " to ",
                                          arguments.out))
              << '\n';
    return ExitCode::Done;
}

} // namespace astarscope::app
