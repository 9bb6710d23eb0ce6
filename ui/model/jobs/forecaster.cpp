#include "ui/model/jobs/forecaster.h"

#include "ui/common/wording.h"
#include "ui/model/jobs/run_tasks.h"
#include "ui/model/runs/headlines.h"

namespace astarscope::ui {
namespace {

KeyFigure bytesFigure(std::int64_t bytes, const QString& caption)
{
    return {textOf(formatBytes(bytes)), caption};
}

Headline headlineOfSteps(std::optional<std::int32_t> oomStep, std::int64_t needed, std::int64_t bytesPerStep,
                         std::int64_t budget)
{
    return {oomStep ? Tone::Warning : Tone::Neutral,
            !oomStep       ? "Will fit"
            : oomStep == 0 ? "Will not fit"
                           : "May run out",
            {{oomStep ? textOf(groupDigits(std::max(*oomStep - 1, 0))) : "all", "steps fit"},
             bytesFigure(needed, textOf("needed, of ", formatBytes(budget))),
             growthOf(bytesPerStep, "a step")}};
}

Headline headlineOfTraining(const Forecast& forecast, const TrainingForecast& training)
{
    const bool fits = training.chunk == training.batch && training.bytesPerBatch == 0;
    return {fits ? Tone::Neutral : Tone::Warning,
            fits                         ? "Will fit"
            : training.chunk == 0        ? "Will not fit"
            : training.bytesPerBatch > 0 ? "May run out"
                                         : "Will be split",
            {{textOf(groupDigits(training.chunk)), training.chunk == 1 ? "map at a time" : "maps at a time"},
             bytesFigure(forecast.reservedBytes, textOf("needed, of ", formatBytes(forecast.budget))),
             training.bytesPerBatch > 0
                 ? growthOf(training.bytesPerBatch, "a batch")
                 : KeyFigure{textOf(groupDigits(forecast.largestBatch)), "largest batch"}}};
}

} // namespace

void Forecaster::start(const Settings& settings, Work work)
{
    clear();
    m_tasks.replace([this, settings, work = std::move(work)](const TaskLink& link) {
        const JobDevice place(settings);
        const std::int64_t available = place.device.memory().available;
        const QString note = place.allocator.budget() > available
                                 ? textOf(" The budget is more than the ", formatBytes(available), " of ",
                                          nameOf(place.device.info().memory), " that is available here.")
                                 : QString();
        link.post([this, note, forecasts = work(place.device, place.allocator.budget())] {
            m_forecasts = forecasts;
            m_note = note;
            emit changed();
        });
    });
}

void Forecaster::clear()
{
    m_tasks.abandon();
    if (!std::exchange(m_forecasts, {}).empty())
        emit changed();
}

std::vector<std::pair<QString, Headline>> Forecaster::headlines() const
{
    std::vector<std::pair<QString, Headline>> rows;
    for (const Forecast& each : m_forecasts) {
        Headline headline =
            each.training ? headlineOfTraining(each, *each.training)
                          : headlineOfSteps(each.oomStep, each.reservedBytes, each.bytesPerStep, each.budget);
        headline.sentence = textOf(summarise(each)) + m_note;
        rows.emplace_back(textOf("Next: ", nameOf(each.shape.options.engine)), headline);
    }
    if (const Forecast* const last = rows.empty() ? nullptr : &m_forecasts.back(); last && last->published) {
        const PublishedForecast& published = *last->published;
        Headline headline =
            headlineOfSteps(published.oomStep, published.reservedBytes, published.bytesPerStep, last->budget);
        if (last->training)
            headline.figures.back() = {textOf(groupDigits(published.largestBatch)), "largest batch"};
        headline.sentence = textOf(summarisePublished(*last));
        rows.emplace_back("Published code", headline);
    }
    return rows;
}

} // namespace astarscope::ui
