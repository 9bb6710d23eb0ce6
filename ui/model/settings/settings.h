#pragma once

#include "core/formats/map_file.h"
#include "core/training/settings.h"

#include <string>

namespace astarscope::ui {

/// Where a search's costs come from.
enum class Costs : std::uint8_t { Plain, Learned, Both };

constexpr Names<3> enumNames(Costs)
{
    return {"plain", "learned", "both"};
}

enum class Engines : std::uint8_t { Sparse, Dense, Both };

constexpr Names<3> enumNames(Engines)
{
    return {"sparse", "dense", "both"};
}

inline std::vector<Engine> eachOf(Engines engines)
{
    if (engines == Engines::Both)
        return {Engine::Dense, Engine::Sparse};
    return {engines == Engines::Dense ? Engine::Dense : Engine::Sparse};
}

struct TrainingChoices {
    std::string data;   ///< Empty for the example's maps.
    std::string folder; ///< Empty for one beside the data.
    RecipeChoices recipe;
    int epochs = TrainingSettings{}.epochs;
    int seed = 0;
    double tmax = TrainingSettings{}.tmax;
    bool retainGraph = false;
    bool emptyCache = false;
    MapOptions reading;

    /// Empty only for the example's maps, whose training need not be kept.
    std::string outFolder() const
    {
        return folder.empty() && !data.empty() ? data.substr(0, data.find_last_not_of('/') + 1) + "-run"
                                               : folder;
    }

    friend bool operator==(const TrainingChoices&, const TrainingChoices&) = default;
};

/// A search gets a run, under a budget of its own, for each engine and kind of cost.
struct Settings {
    Engines engines = Engines::Sparse;
    Costs costs = Costs::Plain;
    Moves moves = Moves::Moore;
    double gRatio = 0.5;
    std::optional<std::int32_t> maxSteps;
    bool backward = true;
    std::string device = "auto";
    std::optional<std::int64_t> budget; ///< The device's default if unset.
    TrainingChoices training;

    SearchOptions searchOptions(Engine engine) const
    {
        return {.engine = engine, .moves = moves, .gRatio = gRatio, .maxSteps = maxSteps};
    }

    friend bool operator==(const Settings&, const Settings&) = default;
};

} // namespace astarscope::ui
