#pragma once

#include "core/formats/map_file.h"
#include "core/settings/setting_table.h"

namespace astarscope {

/// All of MapOptions but the index, which belongs to one file.
const SettingTable<MapOptions>& readingSettings();

} // namespace astarscope
