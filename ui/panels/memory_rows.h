#pragma once

#include "ui/model/run_facts.h"
#include "ui/panels/figure_table.h"

namespace astarscope::ui {

/// In two columns: the allocator's and the device's memory at a position, and the forecast.
std::vector<FigureTable::Row> summaryRows(const Run& run, const Runs& others, std::int32_t position);

/// In five columns: a name, then current, peak, allocated and freed, for all pools or for one.
std::vector<FigureTable::Row> statisticRows(const MemoryStats& stats, Stat PooledStat::*pool);

} // namespace astarscope::ui
