#include "app/common_steps.h"
#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/datasets/terrain_folder.h"
#include "core/formats/map_file.h"
#include "core/maps/endpoints.h"
#include "core/maps/terrain.h"
#include "core/runs/json_object.h"
#include "core/storage/output_file.h"

#include <iostream>

namespace astarscope::app {
namespace {

/// Zero-padded, so that the files sort in order.
std::string fileNameOf(std::optional<MapKind> kind, int index, int count)
{
    const std::string number = toText(index);
    const std::size_t width = std::max<std::size_t>(4, toText(count - 1).size());
    return concat(kind ? nameOf(*kind) : "terrain", "_", std::string(width - number.size(), '0'), number,
                  ".png");
}

constexpr std::array cellKinds{Cell::Free, Cell::Occupied, Cell::Unknown, Cell::Graded};

std::string infoAsJson(const MapReading& reading)
{
    JsonObject json;
    json.set("width", reading.map.size.width);
    json.set("height", reading.map.size.height);
    for (const Cell kind : cellKinds)
        json.set(std::string(nameOf(kind)), reading.map.count(kind));
    json.set("format", reading.format);
    json.set("rule", reading.rule);
    if (reading.values)
        json.set("values", *reading.values);
    json.set("warnings", reading.warnings);
    json.set("count", reading.count);
    json.set("arrays", reading.arrays);
    if (const auto& frame = reading.frame) {
        json.set("cell_m", std::array{frame->cell.x, frame->cell.y});
        json.set("origin", std::array{frame->origin.x, frame->origin.y, frame->yaw});
    }
    return json.indented() + '\n';
}

std::string infoAsText(const std::string& file, const MapReading& reading)
{
    const OccupancyMap& map = reading.map;
    std::string text = concat(file, ": ", map.size.width, " wide by ", map.size.height, " high; ",
                              reading.format, "\nRead by ", reading.rule, "\n");
    for (const Cell kind : cellKinds)
        text +=
            concat(groupDigits(map.count(kind)), " ", nameOf(kind), kind == cellKinds.back() ? "\n" : ", ");
    if (const auto& frame = reading.frame)
        text += concat("A cell is ", frame->cell.x, " by ", frame->cell.y, " m; the lower left corner is at ",
                       withDecimals(frame->origin.x, 3), ",", withDecimals(frame->origin.y, 3),
                       " m, with a yaw of ", frame->yaw, "\n");
    if (reading.count > 1)
        text += concat("It holds ", counted(reading.count, "map"), "; --index picks one\n");
    return text;
}

} // namespace

ExitCode showInfo(const InfoArguments& arguments)
{
    if (std::error_code ignored; std::filesystem::is_directory(arguments.map, ignored))
        return showInfoOnData(arguments);
    MapReading reading = readMap(arguments.map, arguments.mapOptions);
    try {
        requireFreeCell(reading.map);
    } catch (const InputError& error) {
        reading.warnings.emplace_back(error.what());
    }
    warn(reading.warnings, arguments.map);
    std::cout << (arguments.json ? infoAsJson(reading) : infoAsText(arguments.map, reading));
    return ExitCode::Done;
}

ExitCode generate(const GenerateArguments& arguments)
{
    const GridSize size = parseGridSize(arguments.size);
    if (arguments.kind && arguments.tile)
        throw InputError("--tile is for terrain, since a map has one pixel for each cell");
    const int tile = arguments.tile.value_or(size.cells() <= 64 * 64 ? 4 : 2);
    createFolder(arguments.out);
    std::optional<TerrainFolder> terrain;
    if (!arguments.kind)
        terrain.emplace(arguments.out);

    int replaced = 0;
    for (int index = 0; index < arguments.count; ++index) {
        const auto path =
            std::filesystem::path(arguments.out) / fileNameOf(arguments.kind, index, arguments.count);
        std::error_code ignored;
        replaced += std::filesystem::exists(path, ignored) ? 1 : 0;
        // Sets with neighbouring seeds share no map, so one can test what another trained.
        const std::uint64_t seed = static_cast<std::uint64_t>(arguments.seed) << 32 | index;
        if (terrain)
            terrain->add(path.filename().string(), paintTerrain(size, tile, seed));
        else
            writeMapImage(path, generateMap(*arguments.kind, size, seed));
    }
    if (terrain)
        terrain->finish();
    if (replaced > 0)
        std::cerr << "astarscope: warning: replaced " << counted(replaced, "earlier map") << " in "
                  << arguments.out << '\n';
    JsonObject json;
    json.set("count", arguments.count);
    json.set("out", arguments.out);
    std::cout << (arguments.json ? json.indented()
                                 : concat("Wrote ", counted(arguments.count, terrain ? "picture" : "map"),
                                          terrain ? " with a grid of " : " of ", size, " to ", arguments.out))
              << '\n';
    return ExitCode::Done;
}

} // namespace astarscope::app
