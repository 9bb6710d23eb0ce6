#pragma once

#include "ui/window/screen.h"

namespace astarscope::ui {

/// The map over its memory per step, between the folder's maps and those who hold the memory.
Screen* makeSearchScreen(Workbench& workbench, const Screen::SharedActions& shared);

/// The data, and then memory, loss and scores per epoch, between the form and the hardest search.
Screen* makeTrainScreen(Workbench& workbench, const Screen::SharedActions& shared);

/// A table of planners over their steps against length, between the worst problems and the maps of one.
Screen* makeCompareScreen(Workbench& workbench, const Screen::SharedActions& shared);

/// Memory stacked by source line, over the table of those lines, and beside the map or the segments.
Screen* makeProfileScreen(Workbench& workbench, const Screen::SharedActions& shared);

} // namespace astarscope::ui
