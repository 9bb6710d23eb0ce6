#pragma once

#include "core/formats/map_file.h"
#include "core/search/search.h"

// The .scen files of the MovingAI benchmarks. Each function throws FileError or InputError.

namespace astarscope {

struct ScenarioRow {
    std::int64_t line = 0;
    Endpoints endpoints;
    double length = 0; ///< Of a shortest path with octile moves, as the file states it.
};

/// The rows that share a map.
struct ScenarioPart {
    std::string mapName;
    std::optional<GridSize> size; ///< The oldest files state none.
    std::vector<ScenarioRow> rows;
};

/// In the order in which the maps first appear.
std::vector<ScenarioPart> readScenario(const std::filesystem::path& path);

/// Looks beside the scenario and in the folders above it, since the stated folders are often stale.
std::filesystem::path findScenarioMap(const std::filesystem::path& scenario, const ScenarioPart& part);

/// Scales the map if the rows state another size, as the benchmarks' own loader does.
MapReading readScenarioMap(const std::filesystem::path& map, const ScenarioPart& part);

} // namespace astarscope
