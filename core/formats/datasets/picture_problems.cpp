#include "core/formats/datasets/picture_problems.h"

#include "core/formats/arrays/cell_values.h"
#include "core/formats/datasets/problem_row.h"
#include "core/formats/maps/map_options.h"
#include "core/formats/maps/map_stack.h"
#include "core/maps/demonstration.h"
#include "core/maps/endpoints.h"
#include "core/maps/shortest_path.h"
#include "core/storage/input_file.h"

namespace astarscope {

namespace fs = std::filesystem;

Example PictureProblems::exampleOf(const CsvRow& row, const fs::path& folder, Moves moves,
                                   FileNotes& warnings)
{
    const auto fileIn = [&](const std::string& column) {
        return row.fields.contains(column) ? folder / row.fields.at(column) : fs::path();
    };
    const std::string name =
        fieldOf(row, row.fields.contains("map") && !row.fields.contains("picture") ? "map" : "picture");
    Pictures& pictures = m_pictures[(folder / name).lexically_normal()];
    if (pictures.empty())
        pictures = readPictures(folder / name);
    const std::int64_t index = indexIn(row);
    namingFile(name, [&] { checkMapOptions({.index = index}, std::ssize(pictures)); });

    const auto target = fileIn("target").empty() ? std::nullopt : std::optional(Target(fileIn("target")));
    const auto map = mapOf(pictures[index], target ? target->grid() : std::nullopt, fileIn("cost_map"));
    if (m_tile > 1 && map->tile() != m_tile)
        warnings.add(folder / name, concat("by its target or its costs, it has ",
                                           counted(map->tile(), "pixel"), " across a cell, not ", m_tile));
    const Endpoints ends = endpointsIn(row);
    checkEndpoints(*map, ends);
    if (!target && map->costs.empty())
        throw InputError("a picture needs a target, or a cost_map from which to find one");

    return {.name = pictures.size() == 1 ? name : concat(name, "[", index, "]"),
            .goal = ends.goal,
            .start = ends.start,
            .sharedMap = map,
            .demonstration = target ? target->cellsOn(*map, ends, moves, warnings)
                                    : cellsOf(cheapestPath(*map, ends, map->costs, moves), map->size)};
}

std::shared_ptr<const OccupancyMap> PictureProblems::mapOf(std::shared_ptr<const Picture> picture,
                                                           std::optional<GridSize> grid,
                                                           const fs::path& costFile)
{
    if (!grid)
        grid = costFile.empty() ? picture->gridFor(m_tile)
                                : MapStack::checkedMapSizeIn(readNumbers(costFile).shape());
    OccupancyMap map(*grid, std::move(picture));
    std::shared_ptr<const OccupancyMap>& known = m_maps[{map.picture.get(), map.tile(), costFile}];
    if (known)
        return known;
    if (!costFile.empty())
        map.costs = readCostMap(costFile, map);
    return known = std::make_shared<const OccupancyMap>(std::move(map));
}

namespace {

std::optional<Example> statedProblemOf(const fs::path& picture)
{
    const fs::path table = picture.parent_path() / "problems.csv";
    if (!isFile(table) || !mentionsAny(decodeText(readFileStart(table, 4096)), {"picture"}))
        return std::nullopt;
    for (const CsvRow& row : readProblemRows(table)) {
        if (!row.fields.contains("picture") ||
            fs::path(row.fields.at("picture")).lexically_normal() != picture.filename())
            continue;
        FileNotes ignored;
        return namingFile(concat(table.string(), ", line ", row.line), [&] {
            return PictureProblems(1).exampleOf(row, table.parent_path(), Moves::Moore, ignored);
        });
    }
    return std::nullopt;
}

} // namespace

MapReading readMapOrStatedProblem(const fs::path& path, const MapOptions& options)
{
    std::optional<Example> stated =
        options == MapOptions{.tile = options.tile} ? statedProblemOf(path) : std::nullopt;
    if (!stated || (options.tile && *options.tile != stated->grid().tile()))
        return readMap(path, options);
    return readingOf(std::move(*stated));
}

MapReading readingOf(Example picture)
{
    const OccupancyMap& map = picture.grid();
    return {.map = map,
            .format = concat("a picture of ", map.picture->size, " with a demonstrated path"),
            .ends = Endpoints{picture.start.value(), picture.goal},
            .demonstration = std::move(picture.demonstration)};
}

} // namespace astarscope
