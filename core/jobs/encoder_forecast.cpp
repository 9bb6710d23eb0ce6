#include "core/jobs/encoder_forecast.h"

#include "core/base/text.h"
#include "core/device/phantom_device.h"
#include "core/jobs/largest_fit.h"
#include "core/jobs/learned_costs.h"
#include "core/networks/encoded_maps.h"
#include "core/training/crops.h"
#include "core/training/evaluation.h"
#include "core/training/model_input.h"
#include "core/training/trainer.h"

namespace astarscope {
namespace {

constexpr std::int64_t noLimit = std::numeric_limits<std::int64_t>::max();

const Example& largestOf(const std::vector<Example>& examples)
{
    return *std::max_element(examples.begin(), examples.end(), [](const Example& a, const Example& b) {
        return a.grid().size.cells() < b.grid().size.cells();
    });
}

/// A batch, a validation, and the next epoch's first batch. Without `validation`, one batch that may not be
/// split.
std::optional<TrainingForecast> rehearse(const Model& model, const TrainingSettings& settings,
                                         const Example& example, const Example* validation, std::size_t maps,
                                         Device& real, std::int64_t budget)
try {
    PhantomDevice device(real, std::numeric_limits<std::int32_t>::max());
    CachingAllocator allocator(device, budget);
    const SearchSite site(device, allocator);
    const auto onSplit = [&](const OutOfMemory& error, std::size_t /*failed*/, std::size_t /*next*/) {
        if (!validation)
            throw error;
    };
    Trainer trainer(site, model, settings, Splitter(maps, onSplit));
    Random random(0);
    const bool cuts = settings.loss == LossKind::Distance;
    const std::vector batch(maps, cuts ? drawCrop(example, settings.search.moves, random) : Task{&example});
    const auto runBatch = [&] {
        const std::int64_t before = allocator.stats().allocatedBytes.all.current;
        trainer.gather(batch);
        if (settings.emptyCache)
            allocator.emptyCache();
        return allocator.stats().allocatedBytes.all.current - before;
    };
    const std::int64_t bytesPerBatch = runBatch();
    if (validation) {
        Evaluation(site, {validation, 1}, settings.search.moves, validationStarts)
            .score({&trainer.encoder()});
        runBatch();
    }
    const MemoryStats stats = allocator.stats();
    return TrainingForecast{example.grid().size,
                            static_cast<std::int64_t>(trainer.chunk()),
                            0,
                            stats.reservedBytes.all.peak,
                            stats.allocatedBytes.all.peak,
                            bytesPerBatch};
} catch (const OutOfMemory&) {
    return std::nullopt;
}

std::int64_t largestBatch(const Model& model, const TrainingSettings& settings, const Example& example,
                          Device& device, std::int64_t budget)
{
    // A rehearsal holds a few bytes for each cell on the host. Beyond this many, memory is in proportion
    // anyway.
    const std::int64_t many = std::max(8, (1 << 23) / example.grid().size.cells());
    if (const auto roomy = rehearse(model, settings, example, nullptr, many, device, budget))
        return std::max(many, budget / (roomy->reservedBytes / many));
    return largestFit([&](std::int64_t maps) {
        return maps < many && rehearse(model, settings, example, nullptr, maps, device, budget);
    });
}

} // namespace

std::int64_t encoderReserve(const Model& model, GridSize size, Device& device, std::int64_t budget)
try {
    PhantomDevice phantom(device, 0);
    CachingAllocator allocator(phantom, budget);
    if (model.kind() == EncoderKind::Guide)
        runGuide(Encoder(phantom, allocator, model), size, std::vector<std::uint8_t>(size.cells()));
    else
        predictCosts(model, {.map = blankMapFor(model.architecture(), size)}, phantom, allocator);
    return allocator.stats().reservedBytes.all.peak;
} catch (const OutOfMemory&) {
    if (budget == noLimit)
        throw;
    return encoderReserve(model, size, device, noLimit);
}

Forecast forecast(const SearchJob& job, Device& device, std::int64_t budget)
{
    JobShape shape = shapeOf(job.search);
    if (!job.model)
        return forecast(shape, budget);
    const bool isGuide = job.model->kind() == EncoderKind::Guide;
    (isGuide ? shape.hasHeuristic : shape.hasCost) = true;
    shape.encoderBytes = encoderReserve(*job.model, shape.size, device, budget);
    Forecast projected = forecast(shape, budget);
    TrainingSettings settings{.search = shape.options,
                              .loss = isGuide ? LossKind::Distance : LossKind::History};
    settings.search.maxSteps = projected.steps;
    projected.largestBatch = largestBatch(*job.model, settings, {.map = job.search.map}, device, budget);
    return projected;
}

TrainingForecast forecast(const TrainingJob& job, Device& device, std::int64_t budget)
{
    const Model model = job.startingModel();
    const Example& example = largestOf(job.data.train);
    const Example* const validation = &largestOf(job.data.validation);
    const std::ptrdiff_t maps = std::min<std::ptrdiff_t>(
        job.settings.batchSize,
        std::count_if(job.data.train.begin(), job.data.train.end(),
                      [&](const Example& other) { return other.grid().size == example.grid().size; }));
    std::optional<TrainingForecast> projected =
        rehearse(model, job.settings, example, validation, maps, device, budget);
    if (!projected) {
        projected = rehearse(model, job.settings, example, nullptr, 1, device, noLimit);
        projected.value().chunk = 0;
    }
    projected->largestBatch = largestBatch(model, job.settings, example, device, budget);
    return *projected;
}

std::string summarise(const TrainingForecast& forecast, const TrainingJob& job, std::int64_t budget)
{
    const std::string subject =
        concat("Training ", nameOf(job.settings.encoder), " on maps of ", forecast.size);
    const std::string ifDense =
        job.settings.search.engine == Engine::Dense ? ", if every search runs to its step limit" : "";
    if (forecast.chunk == 0)
        return concat(subject, " does not fit ", formatBytes(budget), ": one map needs ",
                      formatBytes(forecast.reservedBytes), ifDense, ".");
    return concat(subject, " reserves ", formatBytes(forecast.reservedBytes), " of ", formatBytes(budget),
                  ", for ", counted(forecast.chunk, "map"), " at a time", ifDense,
                  ". The largest batch that fits is ", groupDigits(forecast.largestBatch), ".",
                  forecast.bytesPerBatch > 0
                      ? concat(" Each batch leaves ", formatBytes(forecast.bytesPerBatch),
                               " behind, until memory runs out.")
                      : "");
}

} // namespace astarscope
