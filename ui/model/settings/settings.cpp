#include "ui/model/settings/settings.h"

#include "core/search/search_settings.h"
#include "core/training/training_settings.h"

namespace astarscope::ui {
namespace {

void adopt(const SettingValues& given, const std::vector<Setting>& table, SettingValues& values,
           Engines& engines)
{
    for (const Setting& setting : table) {
        if (given.contains(setting.key))
            choose(values, setting, given.at(setting.key));
    }
    values.erase("engine");
    if (given.contains("engine"))
        engines = enumNamed<Engines>(given.at("engine")).value();
}

} // namespace

SearchOptions Settings::searchOptions(Engine engine, const OccupancyMap& map, const Model& model,
                                      bool isLearned) const
{
    SearchOptions options = searchOptionsFor(search, map, isLearned ? &model : nullptr);
    options.moves = searchOptionsFor(search, map, costs == Costs::Plain ? nullptr : &model).moves;
    options.engine = engine;
    return options;
}

SettingValues Settings::trainingValues() const
{
    SettingValues values = training.values;
    values["engine"] = nameOf(eachOf(engines).back());
    return values;
}

void Settings::adoptForSearch(const SettingValues& values)
{
    adopt(values, searchSettings().settings(), search, engines);
}

void Settings::adoptForTraining(const SettingValues& values)
{
    adopt(values, trainingSettings().settings(), training.values, engines);
}

void choose(SettingValues& values, const Setting& setting, const std::string& value)
{
    if (value.empty() || value == setting.usual) {
        values.erase(setting.key);
    } else {
        setting.check(value);
        values[setting.key] = value;
    }
}

} // namespace astarscope::ui
