#include "core/jobs/forecast.h"

#include "core/base/text.h"
#include "core/jobs/job_maps.h"
#include "core/jobs/largest_fit.h"
#include "core/jobs/memory_growth.h"
#include "core/search/footprint.h"

#include <algorithm>

namespace astarscope {
namespace {

SearchOptions optionsOf(const JobShape& shape)
{
    SearchOptions options = shape.options;
    options.saveForBackward = shape.loss != Loss::None;
    return options;
}

/// `later` are buffers that the search takes once it is under way.
MemoryGrowth growthOf(const JobShape& shape, std::int64_t maps, const std::vector<std::int64_t>& later = {})
{
    const Footprint search = footprintOf(shape.size, maps, optionsOf(shape));
    std::vector<std::int64_t> fixed = JobMaps::bytesFor(shape, maps);
    fixed.insert(fixed.end(), search.fixed.begin(), search.fixed.end());
    fixed.insert(fixed.end(), later.begin(), later.end());
    return {fixed, search.perStep};
}

std::vector<std::int64_t> buffersOfLongestOpenList(const JobShape& shape)
{
    if (shape.options.engine != Engine::Sparse || !(shape.hasCost || shape.hasHeuristic))
        return {};
    // Closed cells are connected, and a line of them borders about twice its length in open ones.
    return laterBuffersOf(shape.size, static_cast<std::int32_t>(std::int64_t{shape.size.cells()} * 3 / 4),
                          optionsOf(shape));
}

std::string summariseTraining(const Forecast& forecast, const TrainingForecast& training,
                              const std::string& engine)
{
    const std::string subject =
        concat(engine, ", training ", nameOf(training.encoder), " on maps of ", forecast.shape.size, ",");
    const std::string ifDense =
        forecast.shape.options.engine == Engine::Dense ? ", if every search runs to its step limit" : "";
    if (training.chunk == 0)
        return concat(subject, " does not fit ", formatBytes(forecast.budget), ": one map needs ",
                      formatBytes(forecast.reservedBytes), ifDense, ".");
    return concat(subject, " reserves ", formatBytes(forecast.reservedBytes), " of ",
                  formatBytes(forecast.budget), ", for ", counted(training.chunk, "map"), " at a time",
                  ifDense, ". The largest batch that fits is ", groupDigits(forecast.largestBatch), ".",
                  training.bytesPerBatch > 0
                      ? concat(" Each batch leaves ", formatBytes(training.bytesPerBatch),
                               " behind, until memory runs out.")
                      : "");
}

} // namespace

JobShape shapeOf(const SearchStart& search)
{
    const bool isGuided = search.guideWeight.has_value();
    return {search.map.size,
            search.options,
            search.loss,
            !search.cost.empty() || !search.map.costs.empty() || (search.encoderBytes > 0 && !isGuided),
            search.encoderBytes,
            !search.heuristic.empty() || isGuided};
}

Forecast forecast(const JobShape& shape, std::int64_t budget, std::optional<std::int32_t> steps)
{
    const MemoryGrowth growth = growthOf(shape, 1);
    Forecast result{.shape = shape,
                    .budget = budget,
                    .steps =
                        steps.value_or(std::min(shape.options.stepLimit(shape.size), shape.size.cells())),
                    .fixedBytes = growth.fixedBytes(),
                    .reservedAtStart = growth.reservedAfter(0),
                    .bytesPerStep = footprintOf(shape.size, 1, optionsOf(shape)).perStep};
    result.reservedBytes = std::max(growth.reservedAfter(result.steps), shape.encoderBytes);
    result.mostReservedBytes = std::max(
        growthOf(shape, 1, buffersOfLongestOpenList(shape)).reservedAfter(result.steps), shape.encoderBytes);
    if (const std::int64_t step = shape.encoderBytes > budget ? 0 : growth.firstBlockPast(budget);
        step <= result.steps)
        result.oomStep = static_cast<std::int32_t>(step);
    result.largestBatch = largestFit([&](std::int64_t maps) {
        return shape.encoderBytes <= budget / maps &&
               growthOf(shape, maps).firstBlockPast(budget) > result.steps;
    });
    if (shape.loss != Loss::None)
        result.published = forecastPublished({.size = shape.size, .steps = result.steps}, budget);
    return result;
}

std::string summarise(const Forecast& forecast)
{
    const JobShape& shape = forecast.shape;
    const std::int64_t budget = forecast.budget;
    const bool isDense = shape.options.engine == Engine::Dense;
    const std::string engine = concat("AstarScope's ", nameOf(shape.options.engine), " engine");
    if (forecast.training)
        return summariseTraining(forecast, *forecast.training, engine);
    if (shape.encoderBytes > budget)
        return concat("AstarScope's encoder does not fit: it needs ", formatBytes(shape.encoderBytes),
                      ", and the budget is ", formatBytes(budget), ".");
    if (forecast.oomStep == 0) {
        return concat(engine, " does not fit: its set-up allocates ", formatBytes(forecast.fixedBytes),
                      " in ", formatBytes(forecast.reservedAtStart), " of segments, and the budget is ",
                      formatBytes(budget), ".");
    }
    const std::string keeps = forecast.bytesPerStep > 0
                                  ? concat(engine, " keeps ", formatBytes(forecast.bytesPerStep), " a step")
                                  : concat(engine, isDense ? " with no backward pass" : "", " stays near ",
                                           formatBytes(forecast.fixedBytes));
    if (forecast.oomStep)
        return concat(keeps, "; ", formatBytes(budget), " runs out near step ",
                      groupDigits(*forecast.oomStep), ".");
    if (shape.encoderBytes > 0)
        return concat(keeps, ", after ", formatBytes(shape.encoderBytes), " for the encoder.");
    return concat(keeps, "; ", formatBytes(budget), " fits ", groupDigits(forecast.largestBatch),
                  " such searches",
                  forecast.bytesPerStep > 0 ? concat(" of ", counted(forecast.steps, "step")) : "",
                  ", with no encoder.");
}

std::string summarisePublished(const Forecast& forecast)
{
    if (!forecast.published)
        return {};
    const PublishedForecast& published = *forecast.published;
    const std::string budget = formatBytes(forecast.budget);
    const std::string verdict = !published.oomStep ? concat("That fits ", budget)
                                : published.oomStep == 0
                                    ? concat(budget, " does not hold even its encoder")
                                    : concat(budget, " runs out near step ", groupDigits(*published.oomStep));
    return concat(
        "The published PyTorch code keeps ", formatBytes(published.bytesPerStep), " a step",
        forecast.training ? concat(" for a batch of ", counted(forecast.training->batch, "map")) : "",
        ", and reserves ", formatBytes(published.reservedBytes), " for ", counted(published.steps, "step"),
        ". ", verdict, "; ",
        published.largestBatch == 0 ? "not even one map fits"
                                    : concat("its largest batch is ", groupDigits(published.largestBatch)),
        ".");
}

} // namespace astarscope
