#include "ui/model/run_facts.h"

#include "core/runs/training_verdict.h"
#include "ui/wording.h"

#include <algorithm>
#include <map>

namespace astarscope::ui {
namespace {

bool takeSameSteps(const SearchStart& a, const SearchStart& b)
{
    return a.endpoints.start == b.endpoints.start && a.endpoints.goal == b.endpoints.goal &&
           a.options.moves == b.options.moves && a.options.gRatio == b.options.gRatio &&
           a.options.maxSteps == b.options.maxSteps && a.map == b.map && a.cost == b.cost;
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

QStringList nameRuns(const Runs& runs)
{
    const auto describeEach = [&](auto describe) {
        QStringList parts;
        for (const Run* run : runs)
            parts << (run->search() ? describe(*run, run->search()->start()) : QString("run"));
        return parts;
    };
    const auto distinctCount = [](QStringList names) {
        names.removeDuplicates();
        return names.size();
    };
    const auto appendIfTheyDiffer = [&](QStringList& names, const QStringList& parts) {
        for (qsizetype index = 0; index < names.size() && distinctCount(parts) > 1; ++index)
            names[index] += ", " + parts[index];
    };

    QStringList names = describeEach(
        [](const Run&, const SearchStart& search) { return words(nameOf(search.options.engine)); });
    if (std::all_of(runs.begin(), runs.end(), [](const Run* run) { return run->search().has_value(); })) {
        appendIfTheyDiffer(
            names, describeEach([](const Run&, const SearchStart& search) { return words(search.mapName); }));
        if (distinctCount(names) < names.size())
            appendIfTheyDiffer(names, describeEach([](const Run& run, const SearchStart&) {
                                   return words(formatBytes(run.start()->budget));
                               }));
    }
    const bool areAmbiguous = distinctCount(names) < names.size();
    for (qsizetype index = 0; index < names.size() && areAmbiguous; ++index)
        names[index] += words(" #", index + 1);
    return names;
}

std::int64_t memoryLimitOf(const Run& run)
{
    return std::min(run.start()->budget, run.start()->available);
}

Forecast forecastOf(const Run& run, const Runs& others)
{
    const SearchStart& search = run.search()->start();
    const auto finished = std::find_if(others.begin(), others.end(), [&](const Run* other) {
        return other->search() && other->search()->status() != SearchStatus::Running &&
               (other == &run || takeSameSteps(search, other->search()->start()));
    });
    return rememberedForecast(shapeOf(search), memoryLimitOf(run),
                              finished == others.end() ? std::nullopt
                                                       : std::optional((*finished)->forwardSteps()));
}

QString verdictOn(const Run& run, const Runs& others, std::int32_t position)
{
    if (!run.search())
        return run.training() ? words(verdictOnTraining(run)) : QString();
    const SearchReplay& search = *run.search();
    const Forecast projected = forecastOf(run, others);
    if (!run.end() || position < run.lastPosition())
        return words(summarise(projected, shapeOf(search.start()), memoryLimitOf(run)));

    const std::string subject =
        concat(nameOf(search.start().options.engine), " ",
               projected.bytesPerStep > 0 && run.forwardSteps() > 0
                   ? concat("kept ", formatBytes(projected.bytesPerStep), " a step and ")
                   : "");
    if (run.oom()) {
        const OomReport& report = run.oom()->report;
        return capitalised(words(subject, "ran out of ",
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
        words(subject, describeEnding(search), gradient, " using at most ", formatBytes(peak), "."));
}

} // namespace astarscope::ui
