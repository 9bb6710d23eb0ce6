#pragma once

#include "core/formats/datasets/file_notes.h"
#include "core/formats/images/picture_file.h"
#include "core/formats/io/csv_table.h"
#include "core/formats/map_file.h"
#include "core/maps/dataset.h"
#include "core/search/options.h"

namespace astarscope {

/// Reads the rows of a problems.csv whose files are pictures. Rows that name one picture share it.
class PictureProblems {
public:
    /// `tile` holds for a row that states its grid by neither a drawn target nor true costs.
    explicit PictureProblems(int tile) : m_tile(tile) {}

    /// Throws FileError or InputError.
    Example exampleOf(const CsvRow& row, const std::filesystem::path& folder, Moves moves,
                      FileNotes& warnings);

private:
    std::shared_ptr<const OccupancyMap> mapOf(std::shared_ptr<const Picture> picture,
                                              std::optional<GridSize> grid,
                                              const std::filesystem::path& costFile);

    int m_tile;
    std::map<std::filesystem::path, Pictures> m_pictures;
    std::map<std::tuple<const Picture*, std::int32_t, std::filesystem::path>,
             std::shared_ptr<const OccupancyMap>>
        m_maps;
};

/// Like readMap(), but a picture that the problems.csv beside it names comes with its first problem there:
/// its grid, its true costs, its ends and its demonstration.
MapReading readMapOrStatedProblem(const std::filesystem::path& path, const MapOptions& options);

MapReading readingOf(Example picture);

} // namespace astarscope
