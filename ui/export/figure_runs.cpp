#include "ui/export/figure_runs.h"

#include "core/base/text.h"
#include "core/profiler/sources/traced_periods.h"
#include "ui/model/runs/session.h"

#include <cmath>

namespace astarscope::ui {
namespace {

void checkRange(double value, Bounds bounds, std::string_view what, std::string_view unit)
{
    if (std::isnan(value) || value < bounds.lowest || value > bounds.highest)
        throw InputError(concat("a figure's ", what, " must be from ", bounds.lowest, " to ", bounds.highest,
                                " ", unit, ", not ", value));
}

void checkLimits(std::optional<double> lowest, std::optional<double> highest, std::string_view axis)
{
    const double largest = axis == "x" ? 1e9 : 1e15;
    for (const std::optional<double> limit : {lowest, highest})
        checkRange(limit.value_or(0), {axis == "x" ? 0 : -largest, largest}, concat(axis, " limits"), "each");
    if (highest && *highest <= lowest.value_or(0))
        throw InputError(
            concat("the ", axis, " axis must end above ", lowest.value_or(0), ", not at ", *highest));
}

void checkIsTraced(const Run& training, std::int32_t epoch)
{
    if (std::ranges::count(tracedPeriodsOf(training), epoch, &TracedPeriod::epoch) == 0)
        throw InputError(concat("no batch of epoch ", epoch, " was traced"));
}

/// That of an epoch, or else the latest. Null if the training kept none.
std::shared_ptr<const Run> searchOf(const Run& training, std::optional<std::int32_t> epoch)
{
    if (epoch ? !training.detailOfEpoch(*epoch) : training.keptSearches().empty())
        return nullptr;
    return epoch ? training.keptSearches()[*training.detailOfEpoch(*epoch)] : training.keptSearches().back();
}

void checkPlot(const FigureRuns& runs, const std::string& plot)
{
    const std::vector<std::string> names = plotNames();
    if (std::ranges::find(names, plot) == names.end())
        throw InputError(concat("there is no plot '", plot, "'; the plots are ", joined(names, ", ")));
    if (!runs.has("all"))
        throw InputError("there is no run to export");
    if (runs.has(plot))
        return;
    if (runs.comparison && runs.searches.empty())
        throw InputError("the rows of a comparison have only the plot planners");
    if (runs.trainings.empty() && runs.searches.empty())
        throw InputError(
            concat("a snapshot has no plot '", plot, "'; its plots are lines, segments and all"));
    for (const ChartKind& kind : chartKinds()) {
        if (kind.plot == plot)
            throw InputError(kind.along == ChartKind::Along::Epochs && runs.trainings.empty()
                                 ? "a search has no epochs to plot; its plots are steps, map and all"
                                 : kind.withoutData);
    }
    throw InputError("the run holds no search, so there is no map to draw");
}

/// Puts a run among the profiles, the searches or both.
void add(FigureRuns& chosen, const NamedRun& each, bool takesMainMap)
{
    if (each.run->lines()) {
        chosen.profiles.push_back(each);
        if (!each.run->search())
            return;
    }
    if (each.run->search() && takesMainMap)
        chosen.mainMap = chosen.searches.size();
    if (each.run->start() && !each.run->training())
        chosen.searches.push_back(each);
}

} // namespace

std::vector<std::string> plotNames()
{
    std::vector<std::string> names;
    for (const ChartKind& kind : chartKinds()) {
        if (std::ranges::find(names, kind.plot) == names.end())
            names.push_back(kind.plot);
    }
    names.insert(names.end(), {"map", "all"});
    return names;
}

double parseLimit(const std::string& text)
{
    try {
        return parseNumber(text) ? *parseNumber(text) : static_cast<double>(parseBytes(text));
    } catch (const InputError&) {
        throw InputError(concat("an axis's limit is a number, or a size like 300MiB, not '", text, "'"));
    }
}

FigureRuns FigureRuns::of(const NamedRuns& runs, std::optional<std::int32_t> epoch)
{
    FigureRuns chosen;
    const auto lines = linesOf(pointersTo(runs), {.epoch = epoch.value_or(0)});
    for (std::size_t index = 0; NamedRun each : named(runs)) {
        const std::shared_ptr<const Run>& traced = lines[index++];
        if (each.run->training()) {
            chosen.trainings.push_back(each);
            if (traced && epoch)
                checkIsTraced(*each.run, *epoch);
            each.run = traced ? traced : searchOf(*each.run, epoch);
        }
        if (!each.run)
            continue;
        add(chosen, each,
            !chosen.mainMap ||
                each.run->forwardSteps() > chosen.searches[*chosen.mainMap].run->forwardSteps());
    }
    if (epoch && (chosen.trainings.empty() || (!chosen.mainMap && chosen.profiles.empty())))
        throw InputError(concat("no training here has kept a search of epoch ", *epoch));
    return chosen;
}

FigureRuns FigureRuns::of(const Session& session)
{
    FigureRuns chosen;
    for (int index = 0; index < std::ssize(session.entries()); ++index) {
        NamedRun each = session.namedRuns()[index];
        if (!each.run->end()) // One that has ended never changes.
            each.run = std::make_shared<Run>(*each.run);
        if (each.run->training()) {
            chosen.trainings.push_back(each);
            each.run = session.entries()[index].steps();
        }
        add(chosen, each, !chosen.mainMap || index == session.focus());
    }
    return chosen;
}

std::vector<const ChartKind*> FigureRuns::chartsOf(const std::string& plot) const
{
    std::vector<const ChartKind*> charts;
    for (const ChartKind& kind : chartKinds()) {
        const NamedRuns& runs = runsOf(kind);
        const bool hasData =
            kind.along == ChartKind::Along::Planners
                ? comparison != nullptr
                : std::ranges::any_of(runs, [&](const NamedRun& each) { return kind.hasData(*each.run); });
        // The memory of one problem's searches is no part of a comparison's figure.
        if (hasData && (kind.plot == plot || (plot == "all" && (!comparison || !kind.showsMemory))))
            charts.push_back(&kind);
    }
    return charts;
}

bool FigureRuns::has(const std::string& plot) const
{
    return !chartsOf(plot).empty() || (mainMap && (plot == "map" || plot == "all"));
}

void checkFigure(const FigureRuns& runs, const FigureOptions& options)
{
    checkRange(options.widthMm, sideBoundsMm, "width", "mm");
    checkRange(options.heightMm.value_or(options.widthMm), sideBoundsMm, "height", "mm");
    checkRange(options.lineWidthPt, lineWidthBoundsPt, "line width", "pt");
    checkRange(options.fontSizePt.value_or(fontSizeBoundsPt.lowest), fontSizeBoundsPt, "font size", "pt");
    checkRange(options.dotsPerInch, resolutionBounds, "resolution", "dpi");
    checkLimits(options.scales.xMin, options.scales.xMax, "x");
    checkLimits(options.scales.yMin, options.scales.yMax, "y");
    checkPlot(runs, options.plot);

    std::set<std::string> known;
    for (const ChartKind* kind : runs.chartsOf(options.plot))
        known.insert(kind->series.begin(), kind->series.end());
    for (const std::string& series : options.series) {
        if (!known.contains(series))
            throw InputError(concat("the plot '", options.plot, "' has no series '", series, "'",
                                    known.empty() ? "" : "; it has ",
                                    joined({known.begin(), known.end()}, ", ")));
    }
}

} // namespace astarscope::ui
