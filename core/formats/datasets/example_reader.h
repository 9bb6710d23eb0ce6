#pragma once

#include "core/base/random.h"
#include "core/formats/io/csv_table.h"
#include "core/formats/map_file.h"
#include "core/search/options.h"
#include "core/training/dataset.h"

#include <map>

namespace astarscope {

/// The examples of each map, by its name, so that one map never ends up in two splits.
using ExamplesByMap = std::map<std::string, std::vector<Example>>;

/// Gives each map a goal, or the problems that a table states for it.
class ExampleReader {
public:
    /// What is skipped or warned of goes into `data`.
    ExampleReader(MapOptions options, Dataset& data) : m_options(std::move(options)), m_data(data) {}

    ExamplesByMap readFolder(const std::filesystem::path& folder, Moves moves);
    ExamplesByMap readMaps(const std::filesystem::path& file);

private:
    template <class Action>
    void skipOnError(const std::string& place, Action action);
    std::vector<MapReading> readNotingWarnings(const std::filesystem::path& file);
    /// Many problems may share a file, which is read once.
    const MapReading& mapOfProblem(const std::filesystem::path& file, std::int64_t index);
    Point drawGoal(const OccupancyMap& map);
    ExamplesByMap readProblems(const std::filesystem::path& table, Moves moves);
    Example exampleOf(const CsvRow& row, const std::filesystem::path& folder, Moves moves);

    MapOptions m_options;
    Dataset& m_data;
    std::map<std::filesystem::path, std::vector<MapReading>> m_mapsOfProblems;
    Random m_random{0};
};

} // namespace astarscope
