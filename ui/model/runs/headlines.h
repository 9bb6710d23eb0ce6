#pragma once

#include "core/profiler/explanation.h"
#include "ui/common/headline.h"
#include "ui/model/runs/run_facts.h"

namespace astarscope::ui {

/// "+313 KiB" and the period, or else "flat memory".
KeyFigure growthOf(std::int64_t bytes, const QString& period);

/// As it stood at `position`. `isActive` says whether more records may come.
Headline headlineOfSearch(const Run& run, const Runs& others, std::int32_t position, bool isActive);
Headline headlineOfTraining(const Run& run, bool isActive);
Headline headlineOfProfile(const Run& run, const Explanation& explanation, bool isActive);

} // namespace astarscope::ui
