#pragma once

#include "core/search/options.h"
#include "core/settings/setting_table.h"

namespace astarscope {

const SettingTable<SearchOptions>& searchSettings();

} // namespace astarscope
