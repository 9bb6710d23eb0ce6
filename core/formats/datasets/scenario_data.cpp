#include "core/formats/datasets/scenario_data.h"

#include "core/base/text.h"
#include "core/maps/endpoints.h"
#include "core/storage/input_file.h"

namespace astarscope {

namespace fs = std::filesystem;

bool isScenario(const fs::path& path)
{
    return extensionOf(path) == ".scen";
}

Dataset readScenarioData(const fs::path& path, std::optional<Moves> moves, Models models,
                         const std::optional<std::string>& map)
{
    Dataset data{.name = path.string(), .moves = movesFor(moves, models, true)};
    for (const ScenarioPart& part : readScenario(path))
        std::ranges::move(readScenarioPart(path, part, map, data.warnings), std::back_inserter(data.test));
    return data;
}

std::vector<Example> readScenarioPart(const fs::path& scenario, const ScenarioPart& part,
                                      const std::optional<std::string>& map,
                                      std::vector<std::string>& warnings)
{
    const fs::path file = map ? fs::path(*map) : findScenarioMap(scenario, part);
    MapReading reading = readScenarioMap(file, part);
    for (const std::string& warning : reading.warnings)
        warnings.push_back(concat(file.string(), ": ", warning));
    const auto shared = std::make_shared<const OccupancyMap>(std::move(reading.map));
    std::vector<Example> examples;
    for (const ScenarioRow& row : part.rows) {
        namingFile(concat(scenario.string(), ": line ", row.line),
                   [&] { checkEndpoints(*shared, row.endpoints); });
        examples.push_back({.name = file.filename().string(),
                            .goal = row.endpoints.goal,
                            .start = row.endpoints.start,
                            .sharedMap = shared});
    }
    return examples;
}

} // namespace astarscope
