#pragma once

#include "ui/model/runs/session.h"
#include "ui/widgets/figure_table.h"

namespace astarscope::ui {

/// In two columns, for the run in focus: its memory at the cursor, and its forecast or its epoch.
std::vector<FigureTable::Row> summaryRows(const Session& session);

/// In five columns: a name, then current, peak, allocated and freed, for all pools or for one.
std::vector<FigureTable::Row> statisticRows(const MemoryStats& stats, Stat PooledStat::*pool);

} // namespace astarscope::ui
