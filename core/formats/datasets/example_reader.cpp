#include "core/formats/datasets/example_reader.h"

#include "core/base/text.h"
#include "core/formats/datasets/problem_row.h"
#include "core/formats/maps/map_options.h"
#include "core/maps/endpoints.h"
#include "core/maps/shortest_path.h"
#include "core/maps/split.h"
#include "core/storage/input_file.h"

#include <algorithm>
#include <utility>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

std::string nameOfMap(const fs::path& file, const MapReading& reading, std::int64_t index)
{
    return reading.count == 1 ? file.string() : concat(file.string(), "[", index, "]");
}

/// As the starts or goals of a stack of maps do, in either polarity.
bool eachMarksOneCell(const std::vector<MapReading>& stack)
{
    return stack.size() > 1 && std::ranges::all_of(stack, [](const MapReading& reading) {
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
        if (m_options.tile)
            m_warnings.add(
                folder,
                "it has no problems.csv to demonstrate paths on pictures, so its files were read as maps");
        for (const fs::path& file : std::exchange(listing.maps, {}))
            skipOnError("", [&] {
                if (std::vector<MapReading> readings = readNotingWarnings(file); eachMarksOneCell(readings))
                    m_skipped.add(file, "each of its maps marks one cell, as starts and goals do; a "
                                        "problems.csv states those");
                else
                    examples.merge(examplesOf(file, std::move(readings)));
            });
    }
    noteSkipped(listing, splits, "no row of problems.csv names it");
    return examples;
}

void ExampleReader::skipAllButSplits(const fs::path& folder, const std::vector<fs::path>& splits)
{
    noteSkipped(listFolder(folder), splits, "it lies beside the folders of the splits, and belongs in them");
}

void ExampleReader::noteSkipped(const FolderListing& listing, const std::vector<fs::path>& splits,
                                std::string_view reasonForMaps)
{
    const auto note = [this](const fs::path& path, std::string_view reason) {
        if (!m_namedByProblems.contains(path.lexically_normal()))
            m_skipped.add(path, reason);
    };
    for (const fs::path& file : listing.maps)
        note(file, reasonForMaps);
    for (const auto& [file, reason] : listing.others)
        note(file, reason);
    for (const fs::path& subfolder : listing.subfolders) {
        if (std::ranges::count(splits, subfolder) == 0)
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
    m_skipped.appendTo(data.skipped);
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
            MapReading& reading = readings[index];
            const Point goal = m_goals ? drawGoal(reading.map, *m_goals) : goalOf(reading.map);
            examples[name].push_back({.name = name,
                                      .map = std::move(reading.map),
                                      .goal = goal,
                                      .fingerprint = reading.fingerprint});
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

ExamplesByMap ExampleReader::readProblems(const fs::path& table, Moves moves)
{
    if (m_options.resize)
        throw InputError(
            concat(table.string(), " states cells of the maps as they are, so they cannot be resized"));
    ExamplesByMap examples;
    for (const CsvRow& row : readProblemRows(table))
        skipOnError(concat(table.string(), ", line ", row.line, ": "), [&] {
            Example example = exampleOf(row, table.parent_path(), moves);
            examples[example.name].push_back(std::move(example));
        });
    return examples;
}

Example ExampleReader::exampleOf(const CsvRow& row, const fs::path& folder, Moves moves)
{
    for (const char* column : {"map", "picture", "target", "cost_map"}) {
        if (row.fields.contains(column))
            noteAsNamed(folder / row.fields.at(column));
    }
    if (m_options.tile || (row.fields.contains("picture") && !row.fields.contains("map")))
        return m_pictures.exampleOf(row, folder, moves, m_warnings);

    const fs::path file = fieldOf(row, "map");
    const std::int64_t index = indexIn(row);
    const std::shared_ptr<const MapReading> reading = mapOfProblem(folder / file, index);
    const Endpoints ends = endpointsIn(row);
    Example example{.name = nameOfMap(file, *reading, index),
                    .goal = ends.goal,
                    .start = ends.start,
                    .sharedMap = {reading, &reading->map},
                    .fingerprint = reading->fingerprint};
    checkEndpoints(reading->map, ends);
    if (shortestPath(reading->map, ends, moves).empty())
        throw InputError("no path leads from its start to its goal");
    if (row.fields.contains("cost_map"))
        m_warnings.add(folder / file,
                       "its cost_map is not used, as it was read as a map and not as a picture");
    if (row.fields.contains("target"))
        example.demonstration =
            Target(folder / row.fields.at("target")).cellsOn(reading->map, ends, moves, m_warnings);
    return example;
}

} // namespace astarscope
