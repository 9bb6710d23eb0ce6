#pragma once

#include "core/jobs/forecast.h"
#include "core/runs/run.h"

#include <QStringList>

namespace astarscope::ui {

using Runs = std::vector<const Run*>;

/// Short names that tell the runs apart: their engines, and more only where those are not enough.
QStringList nameRuns(const Runs& runs);

/// The run's budget, or what its device had if that was less.
std::int64_t memoryLimitOf(const Run& run);

/// For the search's real length once that is known, from this run or from another of the same search.
/// The run must have a search.
Forecast forecastOf(const Run& run, const Runs& others);

/// One sentence: the forecast until `position` reaches the run's end, and from then on what happened.
QString verdictOn(const Run& run, const Runs& others, std::int32_t position);

} // namespace astarscope::ui
