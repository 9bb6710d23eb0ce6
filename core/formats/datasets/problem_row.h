#pragma once

#include "core/formats/datasets/file_notes.h"
#include "core/formats/io/csv_table.h"
#include "core/maps/occupancy_map.h"
#include "core/search/search.h"

#include <filesystem>

// The parts of a row of problems.csv. Each function throws InputError, or FileError for a file that it names.

namespace astarscope {

std::vector<CsvRow> readProblemRows(const std::filesystem::path& table);

const std::string& fieldOf(const CsvRow& row, const std::string& name);
/// Which map or picture of its file it means.
std::int32_t indexIn(const CsvRow& row);
Endpoints endpointsIn(const CsvRow& row);

/// The path to imitate, as its file has it: a list of points under the header `x,y`, or else any format of
/// map that is free along it.
class Target {
public:
    explicit Target(const std::filesystem::path& file);

    /// A list of points states none.
    std::optional<GridSize> grid() const;

    /// In rising order. A path that can be used in spite of a flaw gets a warning.
    std::vector<std::int32_t> cellsOn(const OccupancyMap& map, const Endpoints& ends, Moves moves,
                                      FileNotes& warnings) const;

private:
    std::vector<std::int32_t> listedCellsOn(const OccupancyMap& map, const Endpoints& ends, Moves moves,
                                            FileNotes& warnings) const;

    std::filesystem::path m_file;
    std::vector<Point> m_points;
    OccupancyMap m_drawing;
};

} // namespace astarscope
