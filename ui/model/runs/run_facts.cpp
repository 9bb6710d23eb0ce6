#include "ui/model/runs/run_facts.h"

#include "core/profiler/line_timeline.h"
#include "ui/common/wording.h"

#include <algorithm>
#include <map>

namespace astarscope::ui {
namespace {

bool takeSameSteps(const SearchStart& a, const SearchStart& b)
{
    return a.endpoints == b.endpoints && a.options.moves == b.options.moves &&
           a.options.gRatio == b.options.gRatio && a.options.maxSteps == b.options.maxSteps &&
           a.map == b.map && a.cost == b.cost && a.heuristic == b.heuristic;
}

/// Every view asks on every frame, and a forecast for a small map plays thousands of allocations.
Forecast rememberedForecast(const JobShape& shape, std::int64_t budget, std::optional<std::int32_t> steps)
{
    const std::tuple key{shape.size.width,
                         shape.size.height,
                         shape.options.engine,
                         shape.options.maxSteps,
                         shape.loss,
                         shape.hasCost,
                         shape.hasHeuristic,
                         shape.encoderBytes,
                         budget,
                         steps};
    thread_local std::map<std::remove_const_t<decltype(key)>, Forecast> known;
    if (const auto found = known.find(key); found != known.end())
        return found->second;
    if (known.size() > 100)
        known.clear();
    return known[key] = forecast(shape, budget, steps);
}

std::string describeEnding(const SearchReplay& search)
{
    const std::string steps = counted(search.steps(), "step");
    switch (search.status()) {
    case SearchStatus::Found:
        return concat("found the path in ", steps);
    case SearchStatus::NoPath:
        return concat("found that there is no path in ", steps);
    case SearchStatus::StepLimit:
        return concat("reached its limit of ", steps);
    case SearchStatus::Running:
        break;
    }
    return concat("stopped after ", steps);
}

} // namespace

QString describeOrigin(const KeptSearchStart& origin)
{
    return textOf("Epoch ", origin.epoch,
                  origin.reason == KeptSearchReason::Hardest ? "'s hardest search"
                                                             : "'s search that ran out of memory",
                  origin.maps > 1 ? concat(", in a chunk of ", origin.maps, " maps") : "");
}

const EpochEnd* findEpoch(const Run& training, std::int32_t epoch)
{
    const auto found = std::ranges::find(training.epochs(), epoch, &EpochEnd::epoch);
    return found == training.epochs().end() ? nullptr : &*found;
}

bool hasForecast(const Run& run)
{
    return run.search() && !run.origin();
}

bool isLearned(const SearchStart& search)
{
    return (!search.cost.empty() && search.cost != search.map.costs) || search.encoderBytes > 0 ||
           search.guideWeight;
}

std::string coarseNodesOf(const Run& run)
{
    if (!run.search() || run.search()->start().coarseCells.empty())
        return {};
    return " + " + counted(std::ssize(run.search()->start().coarseCells), "coarse node");
}

bool savesSteps(const Run& run)
{
    if (run.lines())
        return run.lines()->along == LineTimeline::Along::Steps && run.lines()->perStep() > 0;
    return !run.search() || (run.search()->start().options.engine == Engine::Dense &&
                             run.search()->start().loss != Loss::None);
}

std::int64_t peakOfTraining(const Run& training)
{
    std::int64_t peak = training.oom() ? training.oom()->report.allocated : 0;
    for (const EpochEnd& epoch : training.epochs())
        peak = std::max(peak, epoch.peakAllocated);
    const std::int32_t whole = training.epochs().empty() ? 0 : training.epochs().back().epoch;
    for (auto batch = training.batches().rbegin(); batch != training.batches().rend() && batch->epoch > whole;
         ++batch)
        peak = std::max(peak, batch->peakAllocated);
    return peak;
}

Forecast forecastOf(const Run& run, const Runs& others)
{
    const SearchStart& search = run.search()->start();
    const auto finished = std::ranges::find_if(others, [&](const Run* other) {
        return other->search() && other->search()->status() != SearchStatus::Running &&
               (other == &run || takeSameSteps(search, other->search()->start()));
    });
    return rememberedForecast(shapeOf(search), run.start()->budget,
                              finished == others.end() ? std::nullopt
                                                       : std::optional((*finished)->forwardSteps()));
}

RunLength expectedLengthOf(const Run& run, const Runs& others)
{
    if (run.lines())
        return {run.lastPosition(), run.lastPosition()};
    if (run.end() || !hasForecast(run))
        return {run.forwardSteps(), run.lastPosition()};
    const SearchStart& search = run.search()->start();
    const Forecast projected = forecastOf(run, others);
    std::int32_t steps = projected.steps;
    if (const std::int32_t half = search.map.size.cells() / 2;
        run.search()->status() == SearchStatus::Running && run.forwardSteps() < half)
        steps = std::min(steps, half);
    const RunLength length = projected.oomStep.value_or(steps + 1) <= steps
                                 ? RunLength{*projected.oomStep, *projected.oomStep}
                                 : RunLength{steps, search.loss == Loss::None ? steps : 2 * steps};
    return {std::max(length.forwardSteps, run.forwardSteps()),
            std::max(length.positions, run.lastPosition())};
}

QString verdictOn(const Run& run, const Runs& others, std::int32_t position)
{
    if (!run.search())
        return {};
    const SearchReplay& search = *run.search();
    const Forecast projected = forecastOf(run, others);
    if (!run.end() || position < run.lastPosition())
        return textOf(summarise(projected));

    const std::string subject = concat(
        search.start().cost.empty() ? "" : "with its cost map, ", nameOf(search.start().options.engine), " ",
        projected.bytesPerStep > 0 && run.forwardSteps() > 0
            ? concat("kept ", formatBytes(projected.bytesPerStep), " a step and ")
            : "");
    if (run.oom()) {
        const OomReport& report = run.oom()->report;
        return capitalised(textOf(subject, "ran out of ",
                                  report.cause == OomCause::Device ? std::string(nameOf(run.start()->memory))
                                                                   : formatBytes(report.budget),
                                  " at ")) +
               describePosition(run, run.lastPosition()) + ".";
    }
    const std::int64_t peak = run.memory().statsAt(Run::cleanupPosition).allocatedBytes.all.peak;
    std::string_view gradient;
    if (search.start().loss != Loss::None && search.status() != SearchStatus::Running)
        gradient = run.end()->outcome == Outcome::Done ? ", with its gradient,"
                                                       : ", but stopped short of its gradient,";
    return capitalised(
        textOf(subject, describeEnding(search), gradient, " using at most ", formatBytes(peak), "."));
}

} // namespace astarscope::ui
