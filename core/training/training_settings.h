#pragma once

#include "core/settings/setting_table.h"
#include "core/training/settings.h"

namespace astarscope {

const SettingTable<TrainingSettings>& trainingSettings();

/// What was chosen, and for the rest what suits the data and the model to start from.
TrainingSettings settingsFor(const SettingValues& chosen, const Dataset& data,
                             const std::optional<Model>& initial = {});

/// For MapOptions::tile, if the training is to be on pictures.
std::optional<int> tileToReadWith(const SettingValues& chosen);

/// Those that take effect: a step limit leaves tmax out, and another loss than path lambda.
SettingValues valuesOf(const TrainingSettings& settings);

} // namespace astarscope
