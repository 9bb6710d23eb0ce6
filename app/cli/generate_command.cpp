#include "app/cli/command.h"
#include "core/base/errors.h"
#include "core/formats/images/grey_image.h"
#include "core/formats/maps/map_image.h"
#include "core/formats/path_csv.h"
#include "core/maps/generator.h"
#include "core/maps/shortest_path.h"
#include "core/maps/terrain.h"
#include "core/records/json_object.h"
#include "core/storage/input_file.h"
#include "core/storage/output_file.h"

#include <iostream>

namespace astarscope::app {
namespace {

struct GenerateArguments {
    std::optional<MapKind> kind; ///< Unset for terrain.
    std::optional<int> tile;
    std::string size = "400x200";
    int count = 1;
    std::int64_t seed = 0;
    std::string out;
    bool force = false;
    bool json = false;

    void declare(Options& options)
    {
        const auto mapKinds = enumNames(MapKind{});
        std::vector<std::string> kinds(mapKinds.begin(), mapKinds.end());
        kinds.emplace_back("terrain");
        options.addChoice("KIND", kinds, "The kind of map, or terrain for pictures with demonstrated paths",
                          [this](const std::string& name) { kind = enumNamed<MapKind>(name); });
        options.integer("--tile", tile, 1, 64,
                        "Pixels across a cell of terrain (default: 4, or 2 above 64x64)");
        options.text("--size", "WxH", size, "Width by height (default: 400x200)");
        options.integer("--count", count, 1, 1'000'000, "How many (default: 1)");
        options.integer<std::int64_t>("--seed", seed, 0, std::numeric_limits<std::uint32_t>::max(),
                                      "The same seed gives the same maps (default: 0)");
        options.text("--out", "DIR", out, "The folder, which is created if need be");
        options.require("--out");
        options.force(force);
    }
};

/// Zero-padded, so that the files sort in order.
std::string fileNameOf(std::optional<MapKind> kind, int index, int count)
{
    const std::string number = toText(index);
    const std::size_t width = std::max<std::size_t>(4, toText(count - 1).size());
    return concat(kind ? nameOf(*kind) : "terrain", "_", std::string(width - number.size(), '0'), number,
                  ".png");
}

using Files = std::vector<std::pair<std::string, std::string>>; ///< Names in the folder, with their contents.

Endpoints cornersOf(GridSize size)
{
    return {{0, 0}, {size.width - 1, size.height - 1}};
}

std::string costsOf(const std::string& picture)
{
    return "costs/" + picture;
}

std::string pathOf(const std::string& picture)
{
    return concat("paths/", std::filesystem::path(picture).stem().string(), ".csv");
}

/// A map; or a picture, its true costs and its cheapest path.
Files filesOf(const GenerateArguments& arguments, GridSize size, int index)
{
    const std::string name = fileNameOf(arguments.kind, index, arguments.count);
    // Sets with neighbouring seeds share no map, so one can test what another trained.
    const std::uint64_t seed = static_cast<std::uint64_t>(arguments.seed) << 32 | index;
    if (arguments.kind)
        return {{name, encodeMapImage(generateMap(*arguments.kind, size, seed))}};
    const OccupancyMap terrain =
        paintTerrain(size, arguments.tile.value_or(size.cells() <= 64 * 64 ? 4 : 2), seed);
    return {{name, encodePng(*terrain.picture)},
            {costsOf(name), encodeGreyPng(size, {terrain.costs.begin(), terrain.costs.end()})},
            {pathOf(name), encodePathCsv(cheapestPath(terrain, cornersOf(size), terrain.costs, Moves::Moore),
                                         std::nullopt)}};
}

std::string problemsOf(const GenerateArguments& arguments, GridSize size)
{
    std::string table = "picture,start_x,start_y,goal_x,goal_y,target,cost_map\n";
    for (int index = 0; index < arguments.count; ++index) {
        const std::string name = fileNameOf(arguments.kind, index, arguments.count);
        table += concat(name, ",", cornersOf(size).start, ",", cornersOf(size).goal, ",", pathOf(name), ",",
                        costsOf(name), "\n");
    }
    return table;
}

/// Nothing tells a generated map from a drawn one, so a file gives way only to all that it holds, or more.
void checkNothingIsLost(const GenerateArguments& arguments, GridSize size)
{
    const std::filesystem::path folder = arguments.out;
    const auto check = [&](const std::string& name, const std::string& content) {
        checkReplaceable(folder / name, "what this command generates",
                         [&] { return content.starts_with(readFile(folder / name, content.size())); });
    };
    if (!arguments.kind)
        check("problems.csv", problemsOf(arguments, size));
    for (int index = 0; index < arguments.count; ++index) {
        const std::string first = fileNameOf(arguments.kind, index, arguments.count);
        if (!isFile(folder / first) && !isFile(folder / costsOf(first)) && !isFile(folder / pathOf(first)))
            continue;
        for (const auto& [name, content] : filesOf(arguments, size, index))
            check(name, content);
    }
}

ExitCode generate(const GenerateArguments& arguments)
{
    const GridSize size = parseGridSize(arguments.size);
    if (arguments.kind && arguments.tile)
        throw InputError("--tile is for terrain, since a map has one pixel for each cell");
    if (!arguments.force)
        checkNothingIsLost(arguments, size);

    const std::filesystem::path folder = arguments.out;
    for (int index = 0; index < arguments.count; ++index) {
        for (const auto& [name, content] : filesOf(arguments, size, index)) {
            createFolder((folder / name).parent_path());
            writeFile(folder / name, content);
        }
    }
    if (!arguments.kind)
        writeFile(folder / "problems.csv", problemsOf(arguments, size));

    JsonObject json;
    json.set("count", arguments.count);
    json.set("out", arguments.out);
    std::cout << (arguments.json
                      ? json.indented()
                      : concat("Wrote ", counted(arguments.count, arguments.kind ? "map" : "picture"),
                               arguments.kind ? " of " : " with a grid of ", size, " to ", arguments.out))
              << '\n';
    return ExitCode::Done;
}

} // namespace

Command generateCommand()
{
    return {"generate", "Make maps, or pictures of terrain", generate};
}

} // namespace astarscope::app
