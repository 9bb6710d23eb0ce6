#include "core/formats/map_file.h"

#include "core/base/text.h"
#include "core/formats/images/image_header.h"
#include "core/formats/images/picture_file.h"
#include "core/formats/io/text_file.h"
#include "core/formats/maps/map_image.h"
#include "core/formats/maps/map_options.h"
#include "core/formats/maps/movingai_map.h"
#include "core/formats/maps/numpy_map.h"
#include "core/formats/maps/ros_map.h"
#include "core/formats/maps/text_grid.h"
#include "core/storage/input_file.h"
#include "core/storage/output_file.h"

#include <algorithm>
#include <array>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 11> imageExtensions{".png", ".pgm",  ".pbm", ".ppm",  ".pnm", ".bmp",
                                                           ".jpg", ".jpeg", ".tif", ".tiff", ".webp"};
constexpr std::array<std::string_view, 2> numpyExtensions{".npy", ".npz"};
constexpr std::array<std::string_view, 3> gridExtensions{".csv", ".tsv", ".txt"};

bool hasExtensionOf(const fs::path& path, std::span<const std::string_view> extensions)
{
    return std::ranges::find(extensions, extensionOf(path)) != extensions.end();
}

[[noreturn]] void failAsForeign()
{
    throw InputError(
        "this is not a PNG, PGM, PBM, PPM, BMP, JPEG, TIFF or WebP image, a ROS map's YAML, a MovingAI "
        "map, a NumPy file or a grid of numbers");
}

MapReading decodeImage(const fs::path& path, std::string_view bytes, const MapOptions& options)
{
    MapReading reading = decodeMapImage(bytes, options);
    if (const auto yaml = yamlBeside(path))
        reading.warnings.push_back(concat("the ROS map ", yaml->string(),
                                          " names this image; open that for its thresholds and metres"));
    return reading;
}

/// A robot has a body, and the benchmarks' lengths count on that too.
MapReading withSolidCorners(MapReading reading)
{
    reading.map.hasSolidCorners = true;
    return reading;
}

MapReading decodeTextMap(const fs::path& path, std::string text, const MapOptions& options)
{
    if (trimmed(text).empty())
        throw InputError("the file is empty");
    if (isImage(text)) // A PGM in UTF-16.
        return decodeImage(path, text, options);
    if (text.starts_with("version https://git-lfs"))
        throw InputError("this is a Git LFS pointer; `git lfs pull` fetches the map itself");
    if (extensionOf(path) == ".scen")
        throw InputError("this is a MovingAI scenario, not a map; `astarscope scen` solves it");
    if (hasYamlExtension(path) || hasImageKey(text))
        return withSolidCorners(readRosMap(std::move(text), path.parent_path(), options));
    const bool isNamedAsMovingAi = extensionOf(path) == ".map";
    if (isMovingAiMap(text) || (isNamedAsMovingAi && !hasRowOfNumbers(text)))
        return withSolidCorners(parseMovingAiMap(text, options));
    if (hasExtensionOf(path, imageExtensions) || hasExtensionOf(path, numpyExtensions) ||
        !(hasExtensionOf(path, gridExtensions) || hasRowOfNumbers(text)))
        failAsForeign();
    return parseTextGrid(text, options);
}

MapReading decodeMap(const fs::path& path, std::string bytes, const MapOptions& options)
{
    if (isNumpy(bytes))
        return decodeNumpyMaps(std::move(bytes), options.array).read(options);
    if (isImage(bytes))
        return decodeImage(path, bytes, options);
    if (!isText(bytes))
        failAsForeign();
    return decodeTextMap(path, decodeText(std::move(bytes)), options);
}

MapReading readAsPicture(const fs::path& path, const MapOptions& options)
{
    const Pictures pictures = readPictures(path);
    return namingFile(path, [&] {
        checkMapOptions(options, std::ssize(pictures));
        const std::shared_ptr<const Picture>& picture = pictures[options.index];
        return MapReading{
            .map = {picture->gridFor(*options.tile), picture},
            .format = concat("a picture of ", picture->size),
            .rule = concat("tiles of ", counted(*options.tile, "pixel"), " a side: every cell is free"),
            .count = std::ssize(pictures)};
    });
}

} // namespace

MapReading readMap(const fs::path& path, const MapOptions& options)
{
    if (options.tile)
        return readAsPicture(path, options);
    return namingFile(path, [&] { return decodeMap(path, readFile(path, mostMapFileBytes), options); });
}

std::vector<MapReading> readAllMaps(const fs::path& path, MapOptions options)
{
    return namingFile(path, [&] {
        std::vector<MapReading> maps;
        options.index = 0;
        std::string bytes = readFile(path, mostMapFileBytes);
        if (!isNumpy(bytes)) {
            maps.push_back(decodeMap(path, std::move(bytes), options));
            return maps;
        }
        const MapStack stack = decodeNumpyMaps(std::move(bytes), options.array);
        if (constexpr std::int64_t mostMaps = 1'000'000; stack.count() > mostMaps)
            throw InputError(concat("its ", groupDigits(stack.count()), " maps are past the limit of ",
                                    groupDigits(mostMaps)));
        for (; options.index < stack.count(); ++options.index)
            maps.push_back(stack.read(options));
        return maps;
    });
}

std::vector<std::string_view> mapExtensions()
{
    std::vector<std::string_view> extensions(imageExtensions.begin(), imageExtensions.end());
    extensions.insert(extensions.end(), {".yaml", ".yml", ".map"});
    extensions.insert(extensions.end(), numpyExtensions.begin(), numpyExtensions.end());
    extensions.insert(extensions.end(), gridExtensions.begin(), gridExtensions.end());
    return extensions;
}

void writeMapImage(const fs::path& path, const OccupancyMap& map)
{
    writeFile(path, encodeMapImage(map));
}

} // namespace astarscope
