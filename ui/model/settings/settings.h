#pragma once

#include "core/planners/search_rules.h"
#include "core/settings/setting.h"

#include <optional>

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
    /// Those of trainingSettings() that differ from their defaults, but for the engine.
    SettingValues values;
    SettingValues reading; ///< Likewise of readingSettings().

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
    SettingValues search; ///< Those of searchSettings() that differ from their defaults, but for the engine.
    bool backward = true;
    std::string device = "auto";
    std::optional<std::int64_t> budget; ///< The device's default if unset.
    TrainingChoices training;

    /// For a run on a map. `model` is the learned planner's, which decides the moves of plain A* beside it
    /// too.
    SearchOptions searchOptions(Engine engine, const OccupancyMap& map, const Model& model,
                                bool isLearned) const;
    /// With the engine, for which Both means the sparse one.
    SettingValues trainingValues() const;

    /// Take on values as a run or a remedy states them.
    void adoptForSearch(const SettingValues& values);
    void adoptForTraining(const SettingValues& values);

    friend bool operator==(const Settings&, const Settings&) = default;
};

/// Sets one of `values`, or removes it if it is empty or the default. Throws InputError for a bad one.
void choose(SettingValues& values, const Setting& setting, const std::string& value);

} // namespace astarscope::ui
