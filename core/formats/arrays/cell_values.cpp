#include "core/formats/arrays/cell_values.h"

#include "core/base/text.h"
#include "core/formats/images/grey_image.h"
#include "core/formats/images/image_header.h"
#include "core/formats/io/text_file.h"
#include "core/formats/io/zip_archive.h"
#include "core/formats/maps/text_grid.h"
#include "core/search/validation.h"
#include "core/storage/input_file.h"
#include "core/storage/output_file.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace astarscope {
namespace {

NpyArray costsInArchive(std::string_view bytes)
{
    const ZipReader archive(bytes);
    std::vector<ZipReader::Member> members = archive.members();
    std::erase_if(members, [](const ZipReader::Member& member) { return !member.name.ends_with(".npy"); });
    std::vector<std::string> names(members.size());
    std::ranges::transform(members, names.begin(), &ZipReader::Member::name);
    if (names.empty())
        throw InputError("this archive holds no NumPy array; if it is a spreadsheet, save it as CSV");
    std::erase_if(members, [&](const ZipReader::Member& member) {
        return names.size() > 1 &&
               !mentionsAny(member.name, {"cost", "costs", "costmap", "weight", "weights"});
    });
    if (members.size() != 1)
        throw InputError(
            concat("of its arrays, ", listOf(names), ", just one must be named like costs or weights"));
    return NpyArray(archive.read(members.front(), mostNpyBytes));
}

void checkShape(const Shape& given, GridSize size, std::string_view what)
{
    Shape shape = given;
    while (shape.size() > 2 && shape.front() == 1)
        shape.erase(shape.begin());
    const Shape wanted{size.height, size.width};
    if (shape == wanted)
        return;
    throw InputError(concat("the ", what, " array has shape ", toText(given), ", but the map needs ",
                            toText(wanted), ": rows, then columns",
                            shape == Shape{size.width, size.height} ? ". Transpose it" : ""));
}

std::vector<float> readValues(const std::filesystem::path& path, GridSize size, std::string_view what,
                              double lowest, const OccupancyMap* walls = nullptr)
{
    const NpyArray array = readNumbers(path);
    return namingFile(path, [&] {
        checkShape(array.shape(), size, what);
        std::vector<float> values(size.cells());
        for (std::int32_t cell = 0; cell < size.cells(); ++cell) {
            const double value = array[cell];
            if (std::isinf(value) && walls && !isPassable(walls->cells[cell]))
                continue;
            const auto reject = [&](const std::string& fault) {
                throw InputError(concat("the ", what, " at ", size.pointAt(cell), " is ", fault));
            };
            if (std::isnan(value))
                reject("NaN");
            if (std::abs(value) > FLT_MAX)
                reject(std::isinf(value) ? "infinite" : concat(value, ", too large for float32"));
            if (value < lowest)
                reject(concat("negative (", value, ")"));
            values[cell] = static_cast<float>(value);
        }
        return values;
    });
}

} // namespace

NpyArray readNumbers(const std::filesystem::path& path)
{
    return namingFile(path, [&] {
        std::string bytes = readFile(path, mostNpyBytes);
        if (isNpy(bytes) || extensionOf(path) == ".npy")
            return NpyArray(std::move(bytes));
        if (isZip(bytes))
            return costsInArchive(bytes);
        if (isImage(bytes))
            return decodeImageNumbers(bytes);
        if (!isText(bytes))
            throw InputError("this is not a NumPy file, a grey image or a grid of numbers");
        return parseNumberGrid(decodeText(std::move(bytes)));
    });
}

std::vector<float> readCostMap(const std::filesystem::path& path, const OccupancyMap& map)
{
    return readValues(path, map.size, "cost", 0, &map);
}

std::vector<float> readHeuristicMap(const std::filesystem::path& path, const OccupancyMap& map)
{
    return namingFile(path, [&] {
        const NpyArray array(readFile(path, mostNpyBytes));
        checkShape(array.shape(), map.size, "heuristic");
        std::vector<float> values(map.size.cells());
        for (std::int32_t cell = 0; cell < map.size.cells(); ++cell)
            values[cell] = static_cast<float>(std::clamp<double>(array[cell], -FLT_MAX, FLT_MAX));
        checkHeuristic(values, map.size);
        return values;
    });
}

std::vector<float> readUpstreamGradient(const std::filesystem::path& path, GridSize size)
{
    return readValues(path, size, "upstream gradient", -FLT_MAX);
}

void writeCostMap(const std::filesystem::path& path, const OccupancyMap& map)
{
    writeFile(path, NpyArray({map.size.height, map.size.width}, map.costs).content());
}

} // namespace astarscope
