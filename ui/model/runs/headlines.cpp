#include "ui/model/runs/headlines.h"

#include "core/maps/shortest_path.h"
#include "core/profiler/sources/snapshot/snapshot_runs.h"
#include "core/profiler/training_verdict.h"
#include "core/records/search_values.h"
#include "ui/common/wording.h"

namespace astarscope::ui {
namespace {

KeyFigure countOf(std::int64_t count, const QString& noun)
{
    return {textOf(groupDigits(count)), count == 1 ? noun : noun + 's'};
}

/// For any job that did not end as it should.
std::optional<Headline> headlineOfFailure(const Run& run, bool isActive)
{
    if (!run.end())
        return isActive ? std::nullopt : std::optional(Headline{Tone::Warning, "Unfinished"});
    switch (run.end()->outcome) {
    case Outcome::Done:
        return std::nullopt;
    case Outcome::Cancelled:
        return Headline{Tone::Warning, "Stopped"};
    case Outcome::OutOfMemory:
        return Headline{Tone::Failure, "Out of memory"};
    case Outcome::DeviceFailure:
        return Headline{Tone::Failure, "Device failed"};
    case Outcome::Failed:
        break;
    }
    return Headline{Tone::Failure, "Failed"};
}

Headline outcomeOfSearch(const Run& run, std::int32_t position, bool isActive)
{
    if (const auto failure = headlineOfFailure(run, isActive); failure && position >= run.lastPosition())
        return *failure;
    if (!run.search())
        return run.end() ? Headline{Tone::Success, "Done"} : Headline{Tone::Busy, "Running"};
    switch (position < run.forwardSteps() ? SearchStatus::Running : run.search()->status()) {
    case SearchStatus::Found:
        return {Tone::Success, "Found"};
    case SearchStatus::NoPath:
        return {Tone::Warning, "No path"};
    case SearchStatus::StepLimit:
        return {Tone::Warning, "Step limit"};
    case SearchStatus::Running:
        break;
    }
    return {Tone::Busy, "Searching"};
}

void addPath(Headline& headline, const SearchReplay& search)
{
    const std::vector<Point> path = search.pathAt(search.steps());
    const auto moves = std::ssize(path) - 1;
    headline.figures.push_back(countOf(moves, "move"));
    // Learned costs have a scale of their own, so only the true ones compare with another planner's.
    if (const SearchStart& start = search.start(); start.map.picture && !start.map.costs.empty()) {
        const double cost = pathCost(path, start.map.size, start.map.costs, start.options.moves);
        return headline.figures.push_back({roughly(cost), "true cost"});
    }
    const std::optional<double> cost = valuesAt(search, search.start().endpoints.goal, search.steps()).g;
    if (cost && *cost != static_cast<double>(moves))
        headline.figures.push_back({roughly(*cost), "path cost"});
}

} // namespace

KeyFigure growthOf(std::int64_t bytes, const QString& period)
{
    return bytes > 0 ? KeyFigure{signedBytes(bytes), period} : KeyFigure{"flat", "memory"};
}

Headline headlineOfSearch(const Run& run, const Runs& others, std::int32_t position, bool isActive)
{
    Headline headline = outcomeOfSearch(run, position, isActive);
    headline.sentence = verdictOn(run, others, position);
    position = std::min(position, run.lastPosition());
    const bool failedInStep = run.oom() && run.stampAt(position).phase == Phase::Forward;
    headline.figures = {
        countOf(run.search() && !failedInStep ? std::min(position, run.forwardSteps()) : position, "step")};
    headline.figures.front().caption += textOf(coarseNodesOf(run));
    if (!run.memory().samples().empty())
        headline.figures.push_back(
            {textOf(formatBytes(run.memory().statsAt(position).allocatedBytes.all.peak)), "peak"});
    if (!hasForecast(run))
        return headline;
    headline.figures.push_back(growthOf(forecastOf(run, others).bytesPerStep, "a step"));
    if (run.search()->status() == SearchStatus::Found && position >= run.forwardSteps())
        addPath(headline, *run.search());
    return headline;
}

Headline headlineOfTraining(const Run& run, bool isActive)
{
    const std::optional<std::int64_t> retained = retainedPerEpoch(run);
    Headline headline = headlineOfFailure(run, isActive)
                            .value_or(retained    ? Headline{Tone::Warning, "Retention"}
                                      : run.end() ? Headline{Tone::Success, "Done"}
                                                  : Headline{Tone::Busy, "Training"});
    headline.sentence = textOf(explain(run).summary);
    const std::int32_t whole = run.epochs().empty() ? 0 : run.epochs().back().epoch;
    const std::int32_t planned = run.training()->epochs;
    headline.figures = {planned > 0
                            ? KeyFigure{textOf(groupDigits(whole), " of ", groupDigits(planned)), "epochs"}
                            : countOf(whole, "epoch")};
    if (const std::int64_t peak = peakOfTraining(run); peak > 0)
        headline.figures.push_back({textOf(formatBytes(peak)), "peak"});
    if (run.epochs().size() > 1)
        headline.figures.push_back(growthOf(retained.value_or(0), "an epoch"));
    std::optional<double> best;
    for (const EpochEnd& epoch : run.epochs())
        best = std::max(best, epoch.hmean);
    if (best)
        headline.figures.push_back({textOf(withDecimals(*best, 1)), "best Hmean"});
    if (const std::optional<double> chamfer =
            run.epochs().empty() ? std::nullopt : run.epochs().back().chamfer)
        headline.figures.push_back({textOf(withDecimals(*chamfer, 2)), "chamfer distance"});
    return headline;
}

Headline headlineOfProfile(const Run& run, const Explanation& explanation, bool isActive)
{
    const MemoryHistory& history = explanation.history;
    const std::array tones{Tone::Success, run.end() ? Tone::Neutral : Tone::Busy, Tone::Warning};
    const Headline verdict{tones.at(static_cast<std::size_t>(explanation.verdict.health)),
                           textOf(explanation.verdict.title)};
    Headline headline = snapshotOf(run) && history.oom ? Headline{Tone::Failure, "Out of memory"}
                                                       : headlineOfFailure(run, isActive).value_or(verdict);
    headline.sentence = textOf(explanation.summary);
    const auto addBytes = [&](std::int64_t bytes, const QString& caption) {
        if (bytes > 0)
            headline.figures.push_back({textOf(formatBytes(bytes)), caption});
    };
    const bool isOnHost = history.device.memory == MemoryKind::Host;
    addBytes(history.peakAllocated,
             isOnHost && run.training() && run.training()->isTraced ? "peak in tensors" : "peak");
    if (!isOnHost)
        addBytes(history.peakReserved, "reserved");
    if (history.capacity && !isOnHost && !history.oom)
        addBytes(history.capacity->least, "would be enough");
    if (history.peak.steps > 0 && history.peak.bytesPerStep() > 0)
        headline.figures.insert(headline.figures.end(), {growthOf(history.peak.bytesPerStep(), "a step"),
                                                         countOf(history.peak.steps, "step")});
    return headline;
}

} // namespace astarscope::ui
