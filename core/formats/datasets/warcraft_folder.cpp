#include "core/base/text.h"
#include "core/formats/arrays/npy.h"
#include "core/formats/datasets/published_pictures.h"
#include "core/formats/images/picture_file.h"
#include "core/maps/demonstration.h"
#include "core/storage/input_file.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> splits{"train", "val", "test"};

fs::path fileOf(const fs::path& folder, std::string_view split, std::string_view part)
{
    return folder / concat(split, "_", part, ".npy");
}

/// An array with a grid for each picture.
NpyArray readGrids(const fs::path& file, std::int64_t count)
{
    return namingFile(file, [&] {
        NpyArray array(readFile(file, mostNpyBytes));
        if (array.shape().size() != 3 || array.shape().front() != count)
            throw InputError(concat("its shape is ", toText(array.shape()), ", but the pictures need (",
                                    count, ", rows, columns)"));
        checkedGridSize(array.shape()[2], array.shape()[1]);
        return array;
    });
}

std::vector<float> costsIn(const NpyArray& weights, std::int64_t index, GridSize size)
{
    const bool areHalves = NpyHeader(weights.content()).typeName() == "float16";
    std::vector<float> costs(size.cells());
    for (std::int32_t cell = 0; cell < size.cells(); ++cell) {
        const double weight = weights[index * size.cells() + cell];
        if (!(weight >= 0 && weight <= FLT_MAX))
            throw InputError(concat("its weight at ", size.pointAt(cell), " is ", weight));
        // As float16, the published 0.8 and 1.2 are so far out that paths of equal cost would differ.
        const double tenths = std::round(10 * weight) / 10;
        costs[cell] =
            static_cast<float>(areHalves && std::abs(tenths - weight) <= weight / 1024 ? tenths : weight);
    }
    return costs;
}

Example exampleOf(OccupancyMap map, const NpyArray& paths, std::int64_t index, Moves moves)
{
    const GridSize size = map.size;
    const Endpoints ends{{0, 0}, {size.width - 1, size.height - 1}};
    Example example{.map = std::move(map), .goal = ends.goal, .start = ends.start};
    for (std::int32_t cell = 0; cell < size.cells(); ++cell) {
        if (paths[index * size.cells() + cell] != 0)
            example.demonstration.push_back(cell);
    }
    if (const auto flaw = flawOfDemonstration(example.demonstration, size, ends, moves))
        throw InputError(*flaw);
    return example;
}

std::vector<Example> readSplit(const fs::path& folder, std::string_view split, Moves moves,
                               std::vector<std::string>& skipped)
{
    const fs::path file = fileOf(folder, split, "maps");
    const Pictures pictures = readPictures(file);
    const NpyArray paths = readGrids(fileOf(folder, split, "shortest_paths"), std::ssize(pictures));
    const GridSize size = checkedGridSize(paths.shape()[2], paths.shape()[1]);
    std::optional<NpyArray> weights;
    if (const fs::path weightsFile = fileOf(folder, split, "vertex_weights"); isFile(weightsFile)) {
        weights = readGrids(weightsFile, std::ssize(pictures));
        if (weights->shape() != paths.shape())
            throw InputError(concat(weightsFile.string(), ": its shape is ", toText(weights->shape()),
                                    ", but that of the paths is ", toText(paths.shape())));
    }

    std::vector<Example> examples;
    for (std::int64_t index = 0; index < std::ssize(pictures); ++index) {
        OccupancyMap map = namingFile(file, [&] { return OccupancyMap(size, pictures[index]); });
        const std::string name = concat(file.filename().string(), "[", index, "]");
        try {
            if (weights)
                map.costs = costsIn(*weights, index, size);
            examples.push_back(exampleOf(std::move(map), paths, index, moves));
            examples.back().name = name;
        } catch (const InputError& error) {
            skipped.push_back(concat((folder / name).string(), ": ", error.what()));
        }
    }
    return examples;
}

} // namespace

bool isWarcraftFolder(const fs::path& folder)
{
    return std::ranges::any_of(splits, [&](std::string_view split) {
        const fs::path maps = fileOf(folder, split, "maps");
        if (!isFile(maps) || !isFile(fileOf(folder, split, "shortest_paths")))
            return false;
        // A stack of plain maps may have these names too.
        const Shape shape =
            namingFile(maps, [&] { return NpyHeader(readFileStart(maps, NpyHeader::mostBytes)).shape; });
        return shape.size() == 4 && shape[1] > 1 && shape[3] > 1;
    });
}

Dataset readWarcraftFolder(const fs::path& folder, Moves moves, const std::stop_token& stop)
{
    Dataset data;
    const std::array parts{&data.train, &data.validation, &data.test};
    for (std::size_t part = 0; part < parts.size() && !stop.stop_requested(); ++part) {
        if (const fs::path file = fileOf(folder, splits.at(part), "maps"); isFile(file))
            *parts.at(part) = readSplit(folder, splits.at(part), moves, data.skipped);
        else
            data.warnings.push_back(concat(file.string(), " is missing"));
    }
    return data;
}

} // namespace astarscope
