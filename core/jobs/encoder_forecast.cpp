#include "core/jobs/encoder_forecast.h"

#include "core/device/phantom_device.h"
#include "core/jobs/largest_fit.h"
#include "core/jobs/steered_search.h"
#include "core/planners/comparison/evaluation.h"
#include "core/planners/model_input.h"
#include "core/training/crops.h"
#include "core/training/losses/loss_plan.h"
#include "core/training/trainer.h"

#include <algorithm>

namespace astarscope {
namespace {

constexpr std::int64_t noLimit = std::numeric_limits<std::int64_t>::max();

/// A batch, a validation, and the next epoch's first batch. Without `validation`, one batch that may not be
/// split.
std::optional<Forecast> rehearse(const Model& model, const TrainingSettings& settings, const Example& example,
                                 const Example* validation, std::size_t maps, Device& real,
                                 std::int64_t budget)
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
    const bool cuts = planFor(settings.loss).drawTask == drawCrop;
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
        Evaluation(site, {validation, 1},
                   {.moves = settings.search.moves,
                    .startsPerMap = validationStarts,
                    .measuring = planFor(settings.loss).validation})
            .score(plannerOf(trainer.encoder()));
        runBatch();
    }
    const MemoryStats stats = allocator.stats();
    return Forecast{.shape = {example.grid().size, settings.search, Loss::L1},
                    .reservedBytes = stats.reservedBytes.all.peak,
                    .training = TrainingForecast{.encoder = model.kind(),
                                                 .chunk = static_cast<std::int64_t>(trainer.chunk()),
                                                 .peakAllocatedBytes = stats.allocatedBytes.all.peak,
                                                 .bytesPerBatch = bytesPerBatch}};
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

std::int64_t encoderReserve(const std::shared_ptr<const Model>& model, GridSize size, Device& device,
                            std::int64_t budget)
try {
    PhantomDevice phantom(device, 0);
    CachingAllocator allocator(phantom, budget);
    SearchStart search{.map = blankMapFor(model->architecture(), size)};
    steer({.model = model}, search, phantom, allocator);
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
    const bool givesHeuristic = plannerTypeOf(job)->gives == PlannerType::Gives::Heuristic;
    (givesHeuristic ? shape.hasHeuristic : shape.hasCost) = true;
    shape.encoderBytes = encoderReserve(job.model, shape.size, device, budget);
    Forecast projected = forecast(shape, budget);
    if (projected.published && !givesHeuristic)
        projected.published = forecastPublished({shape.size, 1, projected.steps, job.model.get()}, budget);
    TrainingSettings settings{.search = shape.options,
                              .loss = givesHeuristic ? LossKind::Distance : LossKind::History};
    settings.search.maxSteps = projected.steps;
    projected.largestBatch = largestBatch(*job.model, settings, {.map = job.search.map}, device, budget);
    return projected;
}

Forecast forecast(const TrainingJob& job, Device& device, std::int64_t budget)
{
    const Model model = job.startingModel();
    const Example& example = largestOf(job.data.train);
    const Example* const validation = &largestOf(job.data.validation);
    const std::ptrdiff_t maps = std::min<std::ptrdiff_t>(
        job.settings.batchSize, std::ranges::count_if(job.data.train, [&](const Example& other) {
            return other.grid().size == example.grid().size;
        }));
    std::optional<Forecast> projected =
        rehearse(model, job.settings, example, validation, maps, device, budget);
    if (!projected) {
        projected = rehearse(model, job.settings, example, nullptr, 1, device, noLimit);
        projected.value().training.value().chunk = 0;
    }
    projected->largestBatch = largestBatch(model, job.settings, example, device, budget);
    projected->budget = budget;
    projected->training.value().batch = maps;
    // No search expands a wall, or any cell twice.
    const GridSize size = example.grid().size;
    const auto passable = static_cast<std::int32_t>(std::ranges::count_if(example.grid().cells, isPassable));
    projected->steps = std::min(job.settings.searchFor(size).stepLimit(size), passable);
    if (job.settings.loss == LossKind::History)
        projected->published =
            forecastPublished({size, maps, projected->steps, &model, job.settings.optimiser}, budget);
    return *projected;
}

} // namespace astarscope
