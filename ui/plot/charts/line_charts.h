#pragma once

#include "ui/plot/charts/chart_kinds.h"

namespace astarscope::ui {

/// One of the request's profiles, stacked by line, on axes that suit them all.
Chart stackedByLine(const ChartRequest& request, int profile);

} // namespace astarscope::ui
