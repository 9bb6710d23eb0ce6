#pragma once

#include "core/formats/scenario_file.h"
#include "core/maps/dataset.h"
#include "core/planners/search_rules.h"

namespace astarscope {

bool isScenario(const std::filesystem::path& path);

/// Every row becomes a test problem, on `map` if that is given. Throws FileError or InputError.
Dataset readScenarioData(const std::filesystem::path& path, std::optional<Moves> moves, Models models,
                         const std::optional<std::string>& map = std::nullopt);

/// The same for the rows on one map.
std::vector<Example> readScenarioPart(const std::filesystem::path& scenario, const ScenarioPart& part,
                                      const std::optional<std::string>& map,
                                      std::vector<std::string>& warnings);

} // namespace astarscope
