#include "ui/model/run_facts.h"

#include "ui/wording.h"

#include <algorithm>

namespace astarscope::ui {
namespace {

bool takeSameSteps(const SearchStart& a, const SearchStart& b)
{
    return a.endpoints.start == b.endpoints.start && a.endpoints.goal == b.endpoints.goal &&
           a.options.moves == b.options.moves && a.options.gRatio == b.options.gRatio &&
           a.options.maxSteps == b.options.maxSteps && a.map == b.map && a.cost == b.cost;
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
    const auto nameEach = [&](auto name) {
        QStringList names;
        for (const Run* run : runs)
            names << (run->search() ? name(run->search()->start(), names.size() + 1)
                                    : words("run ", names.size() + 1));
        return names;
    };
    const auto areDistinct = [](QStringList names) { return names.removeDuplicates() == 0; };

    QStringList names =
        nameEach([](const SearchStart& search, auto) { return words(nameOf(search.options.engine)); });
    if (!areDistinct(names))
        names = nameEach([](const SearchStart& search, auto) {
            return words(nameOf(search.options.engine), ", ", search.mapName);
        });
    if (!areDistinct(names))
        names = nameEach([](const SearchStart& search, auto number) {
            return words(nameOf(search.options.engine), " ", number);
        });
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
    return forecast(shapeOf(search), memoryLimitOf(run),
                    finished == others.end() ? std::nullopt : std::optional((*finished)->forwardSteps()));
}

QString verdictOn(const Run& run, const Runs& others, std::int32_t position)
{
    if (!run.search())
        return {};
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
                                 report.cause == OomCause::Device ? "the device's memory"
                                                                  : formatBytes(report.budget),
                                 " at ")) +
               describePosition(run, run.lastPosition()) + ".";
    }
    const std::int64_t peak = run.memory().statsAt(Run::cleanupPosition).allocatedBytes.all.peak;
    const bool hasGradient = search.start().loss != Loss::None && run.end()->outcome == Outcome::Done;
    return capitalised(words(subject, describeEnding(search), hasGradient ? ", with its gradient," : "",
                             " using at most ", formatBytes(peak), "."));
}

} // namespace astarscope::ui
