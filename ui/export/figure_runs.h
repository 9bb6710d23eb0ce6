#pragma once

#include "ui/export/figure_options.h"
#include "ui/plot/charts/chart_kinds.h"

namespace astarscope::ui {

class Session;
struct Shading;

/// What there is to export. None of its runs may change any more.
struct FigureRuns {
    NamedRuns searches; ///< The runs that have steps, with one search out of each training.
    NamedRuns trainings;
    NamedRuns profiles;                     ///< The snapshots, and the lines of each traced training.
    std::optional<int> mainMap;             ///< Which of the searches.
    std::shared_ptr<const Shading> shading; ///< On the main map, in the place of the options' field.
    std::shared_ptr<const Comparison> comparison;

    /// A training gives the hardest search of `epoch`, or else its latest. The main map is that of the search
    /// that got furthest. Throws InputError if no training kept a search of that epoch.
    static FigureRuns of(const NamedRuns& runs, std::optional<std::int32_t> epoch = std::nullopt);

    /// The runs on show as they are now, with the main map that of the run in focus.
    static FigureRuns of(const Session& session);

    const NamedRuns& runsOf(const ChartKind& kind) const
    {
        using enum ChartKind::Along;
        return kind.along == Steps ? searches : kind.along == Epochs ? trainings : profiles;
    }
    /// Those of a plot that the runs have data for.
    std::vector<const ChartKind*> chartsOf(const std::string& plot) const;
    bool has(const std::string& plot) const;
    std::string usualPlot() const
    {
        return comparison ? "planners" : !profiles.empty() ? "lines" : trainings.empty() ? "steps" : "epochs";
    }
};

/// Throws InputError for a size out of range, or a plot or a series that the runs lack.
void checkFigure(const FigureRuns& runs, const FigureOptions& options);

} // namespace astarscope::ui
