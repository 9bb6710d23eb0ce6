#include "ui/model/inputs/bundled.h"

#include "core/base/errors.h"
#include "core/formats/datasets/picture_problems.h"
#include "core/formats/maps/map_image.h"
#include "core/formats/model_file.h"
#include "core/maps/endpoints.h"
#include "core/maps/generator.h"
#include "core/maps/shortest_path.h"
#include "core/maps/terrain.h"
#include "core/records/record_parser.h"
#include "ui/common/wording.h"

#include <QDir>

#include <cstring>
#include <sstream>

namespace astarscope::ui {
namespace {

std::string readResource(const QString& name)
{
    QFile file(name);
    if (!file.open(QIODevice::ReadOnly))
        throw FileError(concat("this build lacks ", name.toStdString()));
    return file.readAll().toStdString();
}

/// What `generate terrain --size 48x32 --seed 1` paints first, and maps/terrain holds.
Example exampleTerrain()
{
    Example example{
        .map = paintTerrain({48, 32}, 4, std::uint64_t{1} << 32), .goal = {47, 31}, .start = Point{}};
    const OccupancyMap& map = example.map;
    example.demonstration = cellsOf(cheapestPath(map, {{}, example.goal}, map.costs, Moves::Moore), map.size);
    return example;
}

} // namespace

QStringList listAnyMaps(const QString& folder)
{
    QStringList paths;
    if (folder == sampleFolder) {
        for (const QFileInfo& file : QDir(folder).entryInfoList(QDir::Files))
            paths << file.filePath();
        return paths;
    }
    std::vector<std::filesystem::path> maps = listMaps(toPath(folder));
    std::ranges::sort(maps, [](const auto& a, const auto& b) { // As people count: 1, 2, 10.
        return strverscmp(a.c_str(), b.c_str()) < 0;
    });
    for (const std::filesystem::path& path : maps)
        paths << fromPath(path);
    return paths;
}

MapReading readAnyMap(const QString& path, const MapOptions& options)
{
    if (path == examplePicture)
        return readingOf(exampleTerrain());
    if (path.startsWith(sampleFolder)) {
        if (options.tile)
            throw InputError("the sample maps are no pictures, and so have no tiles");
        return decodeMapImage(readResource(path), options);
    }
    return readMapOrStatedProblem(toPath(path), options);
}

Model readAnyModel(const QString& path)
{
    return path.startsWith(":/resources/") ? decodeModel(readResource(path)) : readModel(toPath(path));
}

std::shared_ptr<const NamedModel> bundledModel(const QString& resource)
{
    const std::string name = resource == guideResource     ? "the bundled guide"
                             : resource == terrainResource ? "the bundled model for terrain"
                                                           : "the bundled model";
    return std::make_shared<const NamedModel>(NamedModel{name, readAnyModel(resource)});
}

std::shared_ptr<Run> bundledProfile(const QString& name)
{
    auto run = std::make_shared<Run>();
    std::istringstream lines(readResource(":/resources/profiles/" + name + ".jsonl"));
    for (std::string line; std::getline(lines, line);)
        run->append(parseRecord(line).value());
    return run;
}

Dataset exampleDataset()
{
    constexpr int trainingMaps = 16;
    Dataset data{.name = "the example's maps"};
    for (int index = 0; index < trainingMaps + 4; ++index) {
        OccupancyMap map = generateMap(MapKind::Traps, {128, 64}, index);
        const Point goal = defaultEndpoints(map).goal;
        (index < trainingMaps ? data.train : data.validation)
            .push_back({concat("traps ", index), std::move(map), goal});
    }
    return data;
}

Dataset comparisonExample()
{
    constexpr std::uint64_t unusedSeed = ~std::uint64_t{0} << 32;
    Dataset data{.name = "the example's maps"};
    for (const MapKind kind : {MapKind::Rooms, MapKind::Maze, MapKind::Traps}) {
        for (int index = 1; index <= 2; ++index) {
            OccupancyMap map = generateMap(kind, {400, 200}, unusedSeed + index);
            const Point goal = defaultEndpoints(map).goal;
            data.test.push_back({concat(nameOf(kind), " ", index), std::move(map), goal});
        }
    }
    return data;
}

QString titleOfData(std::string path)
{
    path.erase(path.find_last_not_of('/') + 1);
    return path.empty() ? "The example's maps" : textOf(std::filesystem::path(path).filename().string());
}

} // namespace astarscope::ui
