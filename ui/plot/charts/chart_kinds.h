#pragma once

#include "ui/model/runs/named_run.h"
#include "ui/plot/chart.h"
#include "ui/plot/plot_scales.h"

#include <set>

namespace astarscope {
struct Comparison;
}

namespace astarscope::ui {

struct ChartRequest {
    NamedRuns runs;
    ChartLook look;
    PlotScales scales;
    std::set<std::string> series;                  ///< Empty for the usual ones.
    std::optional<int> focus;                      ///< Among several runs, the one that is filled.
    std::int32_t uncovered = Run::cleanupPosition; ///< Later steps stay hidden.
    bool isLive = false;                           ///< Then the axes leave room for what is to come.
    std::int32_t cursor = Run::cleanupPosition;    ///< For a chart of one moment.
    const Comparison* comparison = nullptr;

    bool wants(const std::string& key, bool isUsual = true) const
    {
        return series.empty() ? isUsual : series.contains(key);
    }
};

struct ChartKind {
    /// And so, whether it shows searches, trainings, profiles or a comparison.
    enum class Along { Steps, Epochs, Lines, Planners };

    std::string plot; ///< Its name for `--plot`. Charts that share one stand side by side.
    QString title;
    Along along;
    bool showsMemory;
    std::vector<std::string> series;
    Chart (*build)(const ChartRequest&);
    bool (*hasData)(const Run&);
    std::string withoutData; ///< Why it cannot be exported if no run has any.
};

ChartKind plannerChart();
ChartKind stepMemoryChart();
ChartKind epochMemoryChart();
ChartKind lossChart();
ChartKind scoreChart();
ChartKind lineMemoryChart();
ChartKind segmentChart();
ChartKind chamferChart();

/// The screens, the export dialog and `astarscope export` offer what is listed here.
const std::vector<ChartKind>& chartKinds();

// Parts of those charts that the views need too.

Axis stepAxisOf(const Runs& runs, const PlotScales& scales, bool isLive = false);

/// Where the mark of a run that ran out of memory stands: at a position, and a number of bytes.
QPointF oomPlaceOf(const Run& run);

/// One of the request's profiles, stacked by line, on axes that suit them all.
Chart stackedByLine(const ChartRequest& request, int profile);

} // namespace astarscope::ui
