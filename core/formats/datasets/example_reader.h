#pragma once

#include "core/base/random.h"
#include "core/formats/datasets/file_notes.h"
#include "core/formats/datasets/folder_listing.h"
#include "core/formats/datasets/picture_problems.h"
#include "core/formats/map_file.h"
#include "core/maps/dataset.h"
#include "core/search/options.h"

#include <map>
#include <set>
#include <stop_token>

namespace astarscope {

/// The examples of each map, by its name, so that one map never ends up in two splits.
using ExamplesByMap = std::map<std::string, std::vector<Example>>;

/// Gives each map a goal, or the problems that a table states for it.
class ExampleReader {
public:
    /// Once `stop` is requested, it passes over all further files.
    explicit ExampleReader(MapOptions options, std::stop_token stop = {})
        : m_options(std::move(options)), m_stop(std::move(stop))
    {
    }

    /// `splits` are those of its subfolders that are read by themselves.
    ExamplesByMap readFolder(const std::filesystem::path& folder, Moves moves,
                             const std::vector<std::filesystem::path>& splits = {});
    ExamplesByMap readMaps(const std::filesystem::path& file);

    /// Notes all that the folder holds besides its splits as skipped.
    void skipAllButSplits(const std::filesystem::path& folder,
                          const std::vector<std::filesystem::path>& splits);

    /// From now on, a map's goal does not depend on the maps that were read before it.
    void drawGoalsByContent() { m_goals.reset(); }

    /// Adds what was skipped or warned of.
    void report(Dataset& data) const;

private:
    void noteSkipped(const FolderListing& listing, const std::vector<std::filesystem::path>& splits,
                     std::string_view reasonForMaps);
    void noteAsNamed(const std::filesystem::path& file);
    ExamplesByMap examplesOf(const std::filesystem::path& file, std::vector<MapReading> readings);
    template <class Action>
    void skipOnError(const std::string& place, Action action);
    std::vector<MapReading> readNotingWarnings(const std::filesystem::path& file);
    /// Many problems may share a file, which is read once.
    std::shared_ptr<const MapReading> mapOfProblem(const std::filesystem::path& file, std::int64_t index);

    ExamplesByMap readProblems(const std::filesystem::path& table, Moves moves);
    Example exampleOf(const CsvRow& row, const std::filesystem::path& folder, Moves moves);

    MapOptions m_options;
    std::stop_token m_stop;
    std::vector<std::string> m_failures;
    FileNotes m_skipped;
    FileNotes m_warnings;
    std::set<std::filesystem::path> m_namedByProblems; ///< With the folders that lead to them.
    std::map<std::filesystem::path, std::shared_ptr<const std::vector<MapReading>>> m_mapsOfProblems;
    PictureProblems m_pictures{m_options.tile.value_or(1)};
    std::optional<Random> m_goals = Random(0); ///< Unset while each map's content decides its goal.
};

} // namespace astarscope
