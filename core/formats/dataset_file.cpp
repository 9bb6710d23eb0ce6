#include "core/formats/dataset_file.h"

#include "core/base/text.h"
#include "core/formats/arrays/npz.h"
#include "core/formats/datasets/example_reader.h"
#include "core/formats/datasets/published_pictures.h"
#include "core/formats/maps/map_options.h"
#include "core/formats/model_file.h"
#include "core/maps/planning_arrays.h"
#include "core/maps/split.h"
#include "core/settings/setting.h"
#include "core/storage/input_file.h"
#include "core/training/training_settings.h"

#include <algorithm>
#include <utility>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

const NpyArray& arrayAt(const NpzArrays& arrays, int number)
{
    const auto found = arrays.find(concat("arr_", number));
    if (found == arrays.end())
        throw InputError(concat("the array arr_", number,
                                " is missing; a planning-datasets archive has maps, goals and moves for each "
                                "of three splits. For a plain stack of maps, name it with ",
                                optionName("array")));
    return found->second;
}

void readSplit(const NpzArrays& arrays, int first, std::vector<Example>& examples,
               std::vector<std::string>& skipped)
{
    const NpyArray& maps = arrayAt(arrays, first);
    const NpyArray& goals = arrayAt(arrays, first + 1);
    const NpyArray& moves = arrayAt(arrays, first + 2);
    const Shape& shape = maps.shape();
    if (shape.size() != 3 || goals.shape() != Shape{shape[0], 1, shape[1], shape[2]} ||
        moves.size() % std::max<std::int64_t>(maps.size(), 1) != 0) {
        throw InputError(concat("arr_", first, " to arr_", first + 2, " are shaped ", toText(shape), ", ",
                                toText(goals.shape()), " and ", toText(moves.shape()),
                                ", not (N, H, W), (N, 1, H, W) and (N, 8, 1, H, W)"));
    }
    const GridSize size = checkedGridSize(shape[2], shape[1]);
    const bool hasEightMoves = moves.size() == 8 * maps.size();
    for (std::int64_t index = 0; index < shape[0]; ++index) {
        Example example{.name = concat("arr_", first, "[", index, "]"),
                        .map = OccupancyMap(size, Cell::Occupied),
                        .goal = {-1, -1}};
        example.bestMoves.assign(hasEightMoves ? size.cells() : 0, Example::noMove);
        for (std::int32_t cell = 0; cell < size.cells(); ++cell) {
            example.map.cells[cell] = maps[index * size.cells() + cell] != 0 ? Cell::Free : Cell::Occupied;
            if (goals[index * size.cells() + cell] != 0)
                example.goal = size.pointAt(cell);
            for (int move = 7; move >= 0 && hasEightMoves; --move) {
                if (moves[(index * 8 + move) * size.cells() + cell] != 0)
                    example.bestMoves[cell] = PlanningArrays::directionOfMove.at(move);
            }
        }
        if (example.map.isPassableAt(example.goal))
            examples.push_back(std::move(example));
        else
            skipped.push_back(example.name + ": it has no goal on a free cell");
    }
}

bool hasUnnamedArrays(const fs::path& path)
{
    return std::ranges::any_of(arrayNamesIn(path),
                               [](const std::string& name) { return name.starts_with("arr_"); });
}

void moveInto(std::vector<Example>& split, ExamplesByMap&& examples)
{
    for (auto& entry : examples)
        std::ranges::move(entry.second, std::back_inserter(split));
}

/// As folders were split before release 0.3. The trainings and the models of that time keep this split.
void splitByName(Dataset& data, ExamplesByMap&& examples)
{
    std::vector<std::vector<Example>> shuffled;
    for (auto& entry : examples)
        shuffled.push_back(std::move(entry.second));
    Random(0).shuffle(shuffled);
    const std::size_t tenth = std::max<std::size_t>((shuffled.size() + 5) / 10, 1);
    for (std::size_t index = 0; index < shuffled.size(); ++index) {
        std::vector<Example>& split = index < tenth       ? data.test
                                      : index < 2 * tenth ? data.validation
                                                          : data.train;
        std::ranges::move(shuffled[index], std::back_inserter(split));
    }
}

/// Splits data that brings no splits of its own.
void readAndSplit(ExampleReader& reader, bool isByName, Dataset& data,
                  const std::function<ExamplesByMap()>& read)
{
    data.isSplitByName = isByName;
    if (isByName)
        return splitByName(data, read());
    reader.drawGoalsByContent();
    std::vector<Example> examples;
    moveInto(examples, read());
    splitByContent(std::move(examples), data);
}

/// A name such as `training` may as well be that of an output folder, so then its content decides.
bool mayBeSplit(const fs::path& subfolder)
{
    const fs::path name = subfolder.filename();
    return name == "train" || name == "valid" || name == "validation" || name == "test" ||
           !listFolder(subfolder).maps.empty() || isFile(subfolder / "problems.csv");
}

Dataset readMapStack(const fs::path& path, const MapOptions& options, bool isByName)
{
    Dataset data;
    ExampleReader reader(options);
    readAndSplit(reader, isByName, data, [&] { return reader.readMaps(path); });
    reader.report(data);
    return data;
}

Dataset readPlanningArchive(const fs::path& path)
{
    // Its moves are doubles, so that 4,000 maps of 64x64 inflate to 1.3 GiB.
    const NpzArrays arrays = readNpz(path, std::uint64_t{2} << 30);
    Dataset data;
    // GPPN has three arrays for each split, planning-datasets four, and iAstar five.
    const auto unnamed =
        std::ranges::count_if(arrays, [](const auto& array) { return array.first.starts_with("arr_"); });
    const int perSplit = std::max(3, static_cast<int>(unnamed / 3));
    namingFile(path, [&] {
        readSplit(arrays, 0, data.train, data.skipped);
        readSplit(arrays, perSplit, data.validation, data.skipped);
        readSplit(arrays, 2 * perSplit, data.test, data.skipped);
    });
    return data;
}

Dataset readFolder(const fs::path& folder, Moves moves, MapOptions options, bool isByName,
                   const std::stop_token& stop)
{
    if (const bool isWarcraft = isWarcraftFolder(folder); isWarcraft || isDroneFolder(folder)) {
        options.tile = 1; // So that any option that would change a picture is refused.
        checkMapOptions(options, 1);
        return isWarcraft ? readWarcraftFolder(folder, moves, stop) : readDroneFolder(folder, moves, stop);
    }
    Dataset data;
    ExampleReader reader(options, stop);
    const std::vector<fs::path> subfolders = listFolder(folder).subfolders;
    std::vector<fs::path> splits;
    const auto readSplitNamed = [&](std::initializer_list<std::string_view> names,
                                    std::vector<Example>& split) {
        const std::size_t before = splits.size();
        for (const fs::path& subfolder : subfolders) {
            if (std::ranges::count(names, lowerCase(subfolder.filename().string())) > 0 &&
                mayBeSplit(subfolder))
                moveInto(split, reader.readFolder(splits.emplace_back(subfolder), moves));
        }
        return splits.size() > before;
    };
    const bool hasTrainingFolder = readSplitNamed({"train", "training"}, data.train);
    readSplitNamed({"val", "valid", "validation"}, data.validation);
    readSplitNamed({"test", "testing"}, data.test);
    if (hasTrainingFolder)
        reader.skipAllButSplits(folder, splits);
    else if (splits.empty())
        readAndSplit(reader, isByName, data, [&] { return reader.readFolder(folder, moves); });
    else
        moveInto(data.train, reader.readFolder(folder, moves, splits));
    reader.report(data);
    return data;
}

Dataset readWithMoves(const fs::path& path, Moves moves, const MapOptions& options, bool isByName,
                      const std::stop_token& stop)
{
    checkMapOptions(options, 1);
    Dataset data;
    if (std::error_code ignored; is_directory(path, ignored))
        data = readFolder(path, moves, options, isByName, stop);
    else if (!options.array.empty() || !hasUnnamedArrays(path))
        data = readMapStack(path, options, isByName);
    else if (options == MapOptions{.tile = options.tile})
        data = readPlanningArchive(path);
    else
        throw InputError(concat(path.string(),
                                ": the goals and moves of a planning-datasets archive fit only its maps as "
                                "they are; to change the maps, name their stack with ",
                                optionName("array")));
    data.name = path.string();
    data.moves = moves;
    if (data.train.empty() && data.validation.empty() && data.test.empty())
        throw InputError(concat(data.name, " holds no usable map",
                                data.skipped.empty() ? "" : "; for one, " + data.skipped.front()));
    return data;
}

bool hasSolidCorners(const Dataset& data)
{
    const auto isSolid = [](const Example& example) { return example.grid().hasSolidCorners; };
    return std::ranges::any_of(data.train, isSolid) || std::ranges::any_of(data.validation, isSolid) ||
           std::ranges::any_of(data.test, isSolid);
}

} // namespace

Dataset readDataset(const fs::path& path, std::optional<Moves> moves, MapOptions options, Models models,
                    const std::stop_token& stop)
{
    options = readingFor(models.empty() ? nullptr : models.front(), options);
    const bool isByName =
        std::ranges::any_of(models, [](const Model* model) { return model->trained.isSplitByName; });
    Dataset data = readWithMoves(path, movesFor(moves, models, false), options, isByName, stop);
    // Only now are the maps' formats known, and the rows of a problems.csv are checked by the moves.
    if (const Moves allowed = movesFor(moves, models, hasSolidCorners(data)); allowed != data.moves)
        return readWithMoves(path, allowed, options, isByName, stop);
    return data;
}

Dataset readTrainingData(const fs::path& path, const SettingValues& chosen, MapOptions options,
                         const Model* initial, const Model* resumed, const std::stop_token& stop)
{
    const Model* const model = resumed ? resumed : initial;
    options = readingFor(model, options);
    if (!options.tile)
        options.tile = tileToReadWith(chosen);
    std::optional<Moves> moves = chosenMoves(chosen);
    if (resumed && !moves)
        moves = resumed->moves();
    return readDataset(path, moves, options, {&model, model ? 1U : 0U}, stop);
}

} // namespace astarscope
