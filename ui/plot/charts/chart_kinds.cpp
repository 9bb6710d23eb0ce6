#include "ui/plot/charts/chart_kinds.h"

namespace astarscope::ui {

const std::vector<ChartKind>& chartKinds()
{
    static const std::vector all{plannerChart(), stepMemoryChart(), epochMemoryChart(), lossChart(),
                                 scoreChart(),   chamferChart(),    lineMemoryChart(),  segmentChart()};
    return all;
}

} // namespace astarscope::ui
