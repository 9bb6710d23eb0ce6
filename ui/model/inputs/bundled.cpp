#include "ui/model/inputs/bundled.h"

#include "core/base/errors.h"
#include "core/formats/maps/map_image.h"
#include "core/formats/model_file.h"
#include "core/maps/endpoints.h"
#include "core/maps/generator.h"
#include "core/runs/record_parser.h"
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

} // namespace

QStringList listAnyMaps(const QString& folder)
{
    QStringList paths;
    if (folder == sampleFolder) {
        for (const QFileInfo& file : QDir(folder).entryInfoList())
            paths << file.filePath();
        return paths;
    }
    std::vector<std::filesystem::path> maps = listMaps(toPath(folder));
    std::sort(maps.begin(), maps.end(), [](const auto& a, const auto& b) { // As people count: 1, 2, 10.
        return strverscmp(a.c_str(), b.c_str()) < 0;
    });
    for (const std::filesystem::path& path : maps)
        paths << fromPath(path);
    return paths;
}

MapReading readAnyMap(const QString& path, const MapOptions& options)
{
    return path.startsWith(sampleFolder) ? decodeMapImage(readResource(path), options)
                                         : readMap(toPath(path), options);
}

std::shared_ptr<const NamedModel> bundledModel()
{
    return std::make_shared<const NamedModel>(
        NamedModel{"the bundled model", decodeModel(readResource(":/resources/unet.safetensors"))});
}

std::shared_ptr<Run> bundledProfile(const QString& name)
{
    auto run = std::make_shared<Run>();
    RecordParser parser;
    std::istringstream lines(readResource(":/resources/profiles/" + name + ".jsonl"));
    for (std::string line; std::getline(lines, line);) {
        const std::string padded = line + std::string(RecordParser::padding, ' ');
        run->append(parser.parse(std::string_view(padded).substr(0, line.size())).value());
    }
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

} // namespace astarscope::ui
