#include "core/formats/datasets/example_reader.h"

#include "core/base/text.h"
#include "core/formats/io/csv_table.h"
#include "core/formats/io/input_file.h"
#include "core/formats/maps/map_options.h"
#include "core/maps/endpoints.h"
#include "core/maps/shortest_path.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

const std::string& fieldOf(const CsvRow& row, const std::string& name)
{
    const auto found = row.fields.find(name);
    if (found == row.fields.end())
        throw InputError(concat("it has no ", name));
    return found->second;
}

/// Spreadsheets and NumPy write whole numbers as 31.0 or 3.1e+01 too.
std::int32_t integerIn(const CsvRow& row, const std::string& name)
{
    const std::string& text = fieldOf(row, name);
    const auto value = parseNumber(text);
    if (!value || *value != std::floor(*value) || std::abs(*value) > maxMapCells)
        throw InputError(concat("its ", name, ", '", text, "', is not a whole number"));
    return static_cast<std::int32_t>(*value);
}

Point pointIn(const CsvRow& row, const std::string& name)
{
    return {integerIn(row, name + "_x"), integerIn(row, name + "_y")};
}

std::string nameOfMap(const fs::path& file, const MapReading& reading, std::int64_t index)
{
    return reading.count == 1 ? file.string() : concat(file.string(), "[", index, "]");
}

/// As the starts or goals of a stack of maps do, in either polarity.
bool eachMarksOneCell(const std::vector<MapReading>& stack)
{
    return stack.size() > 1 && std::all_of(stack.begin(), stack.end(), [](const MapReading& reading) {
               return reading.map.count(Cell::Free) == 1 ||
                      reading.map.count(Cell::Free) == reading.map.size.cells() - 1;
           });
}

} // namespace

template <class Action>
void ExampleReader::skipOnError(const std::string& place, Action action)
{
    if (m_stop.stop_requested())
        return;
    try {
        action();
    } catch (const Error& error) {
        m_failures.push_back(place + error.what());
    }
}

ExamplesByMap ExampleReader::readFolder(const fs::path& folder, Moves moves,
                                        const std::vector<fs::path>& splits)
{
    FolderListing listing = listFolder(folder);
    ExamplesByMap examples;
    if (const fs::path table = folder / "problems.csv"; isFile(table)) {
        noteAsNamed(table);
        examples = readProblems(table, moves);
    } else {
        for (const fs::path& file : std::exchange(listing.maps, {}))
            skipOnError("", [&] {
                if (std::vector<MapReading> readings = readNotingWarnings(file); eachMarksOneCell(readings))
                    m_passedOver.add(file, "each of its maps marks one cell, as starts and goals do; a "
                                           "problems.csv states those");
                else
                    examples.merge(examplesOf(file, std::move(readings)));
            });
    }
    passOver(listing, splits, "no row of problems.csv names it");
    return examples;
}

void ExampleReader::passOverAllBut(const fs::path& folder, const std::vector<fs::path>& splits)
{
    passOver(listFolder(folder), splits, "it lies beside the folders of the splits, and belongs in them");
}

void ExampleReader::passOver(const FolderListing& listing, const std::vector<fs::path>& splits,
                             std::string_view whyNotItsMaps)
{
    const auto note = [this](const fs::path& path, std::string_view reason) {
        if (!m_namedByProblems.contains(path.lexically_normal()))
            m_passedOver.add(path, reason);
    };
    for (const fs::path& file : listing.maps)
        note(file, whyNotItsMaps);
    for (const auto& [file, reason] : listing.others)
        note(file, reason);
    for (const fs::path& subfolder : listing.subfolders) {
        if (std::count(splits.begin(), splits.end(), subfolder) == 0)
            note(subfolder, "it is a subfolder, and only the data's own train, val and test are read");
    }
}

void ExampleReader::noteAsNamed(const fs::path& file)
{
    for (fs::path path = file.lexically_normal(); m_namedByProblems.insert(path).second;)
        path = path.parent_path();
}

void ExampleReader::report(Dataset& data) const
{
    data.skipped = m_failures;
    m_passedOver.appendTo(data.skipped);
    m_warnings.appendTo(data.warnings);
}

ExamplesByMap ExampleReader::readMaps(const fs::path& file)
{
    return examplesOf(file, readNotingWarnings(file));
}

ExamplesByMap ExampleReader::examplesOf(const fs::path& file, std::vector<MapReading> readings)
{
    ExamplesByMap examples;
    for (std::int64_t index = 0; index < std::ssize(readings); ++index) {
        const std::string name = nameOfMap(file.filename(), readings[index], index);
        skipOnError((file.parent_path() / name).string() + ": ", [&] {
            const Point goal = drawGoal(readings[index].map);
            examples[name].push_back({name, std::move(readings[index].map), goal});
        });
    }
    return examples;
}

std::vector<MapReading> ExampleReader::readNotingWarnings(const fs::path& file)
{
    std::vector<MapReading> readings = readAllMaps(file, m_options);
    for (const std::string& warning : readings.front().warnings)
        m_warnings.add(file, warning);
    return readings;
}

std::shared_ptr<const MapReading> ExampleReader::mapOfProblem(const fs::path& file, std::int64_t index)
{
    std::shared_ptr<const std::vector<MapReading>>& readings = m_mapsOfProblems[file.lexically_normal()];
    if (!readings)
        readings = std::make_shared<std::vector<MapReading>>(readNotingWarnings(file));
    namingFile(file, [&] { checkMapOptions({.index = index}, std::ssize(*readings)); });
    return {readings, &(*readings)[index]};
}

Point ExampleReader::drawGoal(const OccupancyMap& map)
{
    const DistanceField region(map, defaultEndpoints(map).start, Moves::Four);
    std::vector<std::int32_t> cells;
    for (std::int32_t cell = 0; cell < map.size.cells(); ++cell) {
        if (std::isfinite(region.distances()[cell]))
            cells.push_back(cell);
    }
    if (cells.size() < 2)
        throw InputError("no two free cells are connected");
    return map.size.pointAt(cells[m_random.between(0, static_cast<int>(cells.size()) - 1)]);
}

ExamplesByMap ExampleReader::readProblems(const fs::path& table, Moves moves)
{
    constexpr std::uint64_t mostBytes = 64 << 20;
    if (m_options.resize)
        throw InputError(
            concat(table.string(), " states cells of the maps as they are, so they cannot be resized"));
    ExamplesByMap examples;
    for (const CsvRow& row :
         namingFile(table, [&] { return parseCsvTable(readFile(table, mostBytes), "start_x"); }))
        skipOnError(concat(table.string(), ", line ", row.line, ": "), [&] {
            Example example = exampleOf(row, table.parent_path(), moves);
            examples[example.name].push_back(std::move(example));
        });
    return examples;
}

Example ExampleReader::exampleOf(const CsvRow& row, const fs::path& folder, Moves moves)
{
    const fs::path file = fieldOf(row, "map");
    noteAsNamed(folder / file);
    if (row.fields.contains("target"))
        noteAsNamed(folder / row.fields.at("target"));
    const std::int64_t index = row.fields.contains("index") ? integerIn(row, "index") : 0;
    const std::shared_ptr<const MapReading> reading = mapOfProblem(folder / file, index);
    Example example{.name = nameOfMap(file, *reading, index),
                    .goal = pointIn(row, "goal"),
                    .start = pointIn(row, "start"),
                    .sharedMap = {reading, &reading->map}};
    checkEndpoints(reading->map, {*example.start, example.goal});
    if (shortestPath(reading->map, {*example.start, example.goal}, moves).empty())
        throw InputError("no path leads from its start to its goal");
    if (row.fields.contains("target")) {
        const OccupancyMap drawn = readMap(folder / row.fields.at("target")).map;
        if (drawn.size != reading->map.size || !drawn.isPassableAt(*example.start))
            throw InputError(
                "its target must be the size of its map, and bright along a path from the start");
        for (std::int32_t cell = 0; cell < drawn.size.cells(); ++cell) {
            if (isPassable(drawn.cells[cell]))
                example.demonstratedCells.push_back(cell);
        }
    }
    return example;
}

} // namespace astarscope
