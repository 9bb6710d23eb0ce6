#include "core/jobs/training_job.h"

#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/device/cpu_device.h"
#include "core/device/device_error.h"
#include "core/jobs/job_recorder.h"
#include "core/jobs/oom_advice.h"
#include "core/planners/comparison/evaluation.h"
#include "core/planners/model_input.h"
#include "core/planners/planner_type.h"
#include "core/training/losses/loss_plan.h"
#include "core/training/provenance.h"
#include "core/training/trainer.h"
#include "core/training/training_settings.h"

#include <algorithm>
#include <future>

namespace astarscope {
namespace {

/// Shuffled batches, each of maps of one size.
std::vector<std::vector<const Example*>> drawBatches(const std::vector<Example>& examples,
                                                     std::size_t batchSize, Random& random)
{
    std::vector<const Example*> shuffled;
    std::ranges::transform(examples, std::back_inserter(shuffled),
                           [](const Example& example) { return &example; });
    random.shuffle(shuffled);
    std::vector<std::vector<const Example*>> batches;
    std::map<std::pair<int, int>, std::size_t> filling;
    for (const Example* example : shuffled) {
        const auto [entry, isNew] =
            filling.try_emplace({example->grid().size.width, example->grid().size.height});
        if (isNew || batches[entry->second].size() == batchSize) {
            entry->second = batches.size();
            batches.emplace_back();
        }
        batches[entry->second].push_back(example);
    }
    return batches;
}

Architecture architectureOf(const TrainingJob& job)
{
    const TrainingSettings& settings = job.settings;
    Architecture architecture = job.initial ? job.initial->architecture() : Architecture{settings.encoder};
    if (settings.encoder == EncoderKind::Guide) {
        architecture.moves = settings.search.moves;
    } else if (!job.initial) {
        architecture.inputs = channelsOf(settings.input);
        architecture.isScaled = settings.constant > 0;
        architecture.tile = job.data.train.front().grid().tile();
    }
    architecture.isExact = settings.loss == LossKind::Path;
    return architecture;
}

class TrainingRunner {
public:
    TrainingRunner(const TrainingJob& job, Device& device, CachingAllocator& allocator,
                   const RecordSink& sink, std::stop_token stop)
        : m_job(job),
          m_settings(job.settings),
          m_device(device),
          m_allocator(allocator),
          m_sink(sink),
          m_stop(std::move(stop))
    {
    }

    TrainingResult run() &&
    {
        placeSearches();
        m_sink({runStartOf(m_device, m_allocator),
                TrainingStart{m_job.data.name, std::ssize(m_job.data.train), m_settings.search.engine,
                              concat(m_settings.recipe(), m_settings.retainGraph ? " --retain-graph" : "",
                                     m_settings.emptyCache ? " --empty-cache" : ""),
                              m_settings.epochs, valuesOf(m_settings), m_site.device().info().id,
                              m_site.reason()}});
        try {
            m_result.outcome = train() ? Outcome::Done : Outcome::Cancelled;
        } catch (const OutOfMemory& error) {
            m_result.outcome = Outcome::OutOfMemory;
            OomEvent event = oomEventOf(error, m_allocator, m_device.info().memory);
            event.remedy = dynamic_cast<const HostOutOfMemory*>(&error)
                               ? "To fit, free some host memory, or search on the GPU (--search-on gpu)."
                               : adviceOnTraining(valuesOf(m_settings), event.report, m_device.info().memory);
            m_sink(m_searchKeeper.recordsAround(event));
            m_result.oom = event;
        } catch (const std::exception& error) {
            end(dynamic_cast<const DeviceError*>(&error) ? Outcome::DeviceFailure : Outcome::Failed,
                error.what());
            throw;
        }
        end(m_result.outcome, {});
        return m_result;
    }

private:
    /// The trial draws from random numbers of its own, and so changes nothing in the training.
    void placeSearches()
    {
        if (!m_job.searchOn || m_device.info().kind == DeviceKind::Cpu)
            return;
        Random random(0);
        const std::vector<Task> tasks =
            drawTrainingTasks(drawBatches(m_job.data.train, m_settings.batchSize, random).front(),
                              m_settings.search.moves, random, m_threads, planFor(m_settings.loss).drawTask);
        m_site.place(*m_job.searchOn,
                     sampleOf(tasks, m_settings.searchFor(tasks.front().example->grid().size)),
                     m_allocator.budget());
    }

    /// Release 0.1 scored each row of a problems.csv as a map. Its best score compares only with others like
    /// it.
    bool scoresRows() const
    {
        return m_job.resumeFrom &&
               (m_job.resumeFrom->digests.empty() || m_job.resumeFrom->settings.contains("scores-rows"));
    }

    bool train()
    {
        const std::optional<Checkpoint>& resumed = m_job.resumeFrom;
        const auto listener = [this](bool changesBatchNorm) {
            return [this, changesBatchNorm](const OutOfMemory& error, std::size_t failed, std::size_t next) {
                OomEvent event = oomEventOf(error, m_allocator, m_device.info().memory);
                event.remedy =
                    concat("Split ", failed, " maps into chunks of ", next, ".",
                           changesBatchNorm
                               ? " Batch norm then sees each chunk's statistics, which changes the result."
                               : "");
                event.splitInto = static_cast<std::int32_t>(next);
                m_sink(m_searchKeeper.recordsAround(event));
            };
        };
        const Model model = m_job.startingModel();
        const bool hasBatchNorm = !model.statistics.empty();
        m_trainer.emplace(m_site, model, m_settings,
                          Splitter(resumed ? resumed->chunk : m_settings.batchSize, listener(hasBatchNorm)),
                          &m_searchKeeper);
        if (resumed) {
            m_trainer->optimiser().restore(resumed->optimiser);
            m_result = {.epochs = resumed->epoch,
                        .bestEpoch = resumed->bestEpoch,
                        .bestHmean = resumed->bestHmean,
                        .bestError = resumed->bestError};
        }
        Evaluation validation(m_site, m_job.data.validation,
                              {m_settings.search.moves, validationStarts, listener(false), !scoresRows(),
                               planFor(m_settings.loss).validation});
        while (m_result.epochs < m_settings.epochs) {
            try {
                if (!runEpoch(m_result.epochs + 1, validation))
                    return false;
            } catch (const BadCost&) {
                failAsDiverged();
            }
        }
        return true;
    }

    bool runEpoch(int number, Evaluation& validation)
    {
        EpochEnd epoch{.epoch = number, .loss = 0};
        Random random(static_cast<std::uint64_t>(m_settings.seed) << 32 | number);
        const auto batches = drawBatches(m_job.data.train, m_settings.batchSize, random);
        BatchEnd batch{.epoch = number, .batches = static_cast<std::int32_t>(batches.size())};
        // Beside a GPU the cores are free to draw the next batch's problems. Otherwise they have work enough.
        const auto prepare = [&](std::size_t index) {
            return std::async(m_device.info().kind == DeviceKind::Cpu ? std::launch::deferred
                                                                      : std::launch::async,
                              [&, index] {
                                  return drawTrainingTasks(batches[index], m_settings.search.moves, random,
                                                           m_threads, planFor(m_settings.loss).drawTask);
                              });
        };
        for (auto next = prepare(0); next.valid();) {
            if (m_stop.stop_requested())
                return false;
            const Stopwatch stopwatch; // For each batch, since the sink may pause the job.
            const std::vector<Task> tasks = next.get();
            if (++batch.batch < batch.batches)
                next = prepare(batch.batch);
            runBatch(tasks, batch);
            *epoch.loss += *batch.loss * static_cast<double>(tasks.size()) /
                           static_cast<double>(m_job.data.train.size());
            epoch.seconds += stopwatch.seconds();
            m_sink({batch});
        }

        m_allocator.markBatch(number, 0);
        const std::optional<Scores> validated =
            validation.score(plannerOf(m_trainer->encoder(), m_settings.search.gRatio), m_stop);
        if (validated)
            finishEpoch(epoch, *validated);
        return validated.has_value();
    }

    void runBatch(std::span<const Task> tasks, BatchEnd& batch)
    {
        m_allocator.markBatch(batch.epoch, batch.batch);
        batch.loss = m_trainer->gather(tasks);
        const double epochsDone = batch.epoch - 1 + (batch.batch - 0.5) / batch.batches;
        m_trainer->optimiser().setRate(m_settings.rateAt(epochsDone / m_settings.epochs));
        m_trainer->optimiser().step(m_settings.clip);
        m_device.synchronize();
        if (m_settings.emptyCache)
            m_allocator.emptyCache();

        const MemoryStats stats = m_allocator.stats();
        batch.peakAllocated = stats.allocatedBytes.all.peak;
        batch.allocated = stats.allocatedBytes.all.current;
        batch.reserved = stats.reservedBytes.all.current;
        notePeak();
    }

    void finishEpoch(EpochEnd epoch, const Scores& validated)
    {
        if (m_settings.emptyCache)
            m_allocator.emptyCache();
        const MemoryStats stats = m_allocator.stats();
        epoch.validationLoss = validated.meanOf(scores::loss);
        epoch.opt = validated.meanOf(scores::opt);
        epoch.costRatio = validated.meanOf(scores::costRatio);
        epoch.chamfer = validated.meanOf(scores::chamfer);
        if (!epoch.chamfer) { // On pictures the paths matter, and not the steps.
            epoch.exp = validated.meanOf(scores::exp);
            epoch.hmean = validated.meanOf(scores::hmean);
        }
        notePeak();
        epoch.peakAllocated = std::exchange(m_epochPeak, 0);
        epoch.allocated = stats.allocatedBytes.all.current;
        epoch.reserved = stats.reservedBytes.all.current;
        epoch.byOwner = stats.byOwner;

        Checkpoint checkpoint{m_trainer->encoder().model(),
                              m_trainer->optimiser().state(),
                              {},
                              epoch.epoch,
                              static_cast<std::int64_t>(m_trainer->chunk())};
        for (const auto* values :
             {&checkpoint.model.parameters, &checkpoint.model.statistics, &checkpoint.optimiser.moments}) {
            if (!std::ranges::all_of(*values, [](float value) { return std::isfinite(value); }))
                failAsDiverged();
        }
        // A tie goes to the later epoch: on hard maps no path may be a shortest one, and then all score 0.
        // A picture's true costs are only for scoring, and a guide's Hmean swings with a few goals.
        const std::optional<float> error =
            m_settings.loss == LossKind::Distance ? epoch.validationLoss : epoch.chamfer;
        const auto hmean = static_cast<float>(validated.meanOf(scores::hmean).value_or(0));
        if (error ? error <= m_result.bestError.value_or(*error) : hmean >= m_result.bestHmean) {
            m_result.bestError = error;
            m_result.bestEpoch = epoch.epoch;
            m_result.bestHmean = hmean;
        }
        m_provenance.stamp(checkpoint);
        if (m_job.resumeFrom) // The initial model need not be named again.
            checkpoint.digests.insert(m_job.resumeFrom->digests.begin(), m_job.resumeFrom->digests.end());
        if (scoresRows())
            checkpoint.settings["scores-rows"] = "true";
        checkpoint.bestEpoch = m_result.bestEpoch;
        checkpoint.bestHmean = m_result.bestHmean;
        checkpoint.bestError = m_result.bestError;
        std::vector<Record> records = m_searchKeeper.takeHardest();
        records.emplace_back(epoch);
        m_sink(std::move(records));
        if (m_job.save)
            m_job.save(checkpoint);
        m_result.epochs = epoch.epoch;
    }

    [[noreturn]] void failAsDiverged() const
    {
        throw Error(concat(
            "the loss turned NaN in epoch ", m_result.epochs + 1, "; try a lower learning rate.",
            m_result.epochs > 0 ? concat(" The checkpoint of epoch ", m_result.epochs, " is kept.") : ""));
    }

    /// Counts the allocator's peak towards the epoch's and the job's, and starts a new one.
    void notePeak()
    {
        m_epochPeak = std::max(m_epochPeak, m_allocator.stats().allocatedBytes.all.peak);
        m_result.peakAllocatedBytes = std::max(m_result.peakAllocatedBytes, m_epochPeak);
        m_allocator.resetPeakStats();
    }

    void end(Outcome outcome, const std::string& message)
    {
        notePeak();
        m_trainer.reset();
        m_result.searchDevice = m_site.device().info().id;
        m_result.ooms = m_allocator.stats().ooms;
        m_result.seconds = m_stopwatch.seconds();
        m_sink({RunEnd{outcome, message, m_result.seconds}});
    }

    const TrainingJob& m_job;
    const TrainingSettings& m_settings;
    Device& m_device;
    CachingAllocator& m_allocator;
    const RecordSink& m_sink;
    std::stop_token m_stop;
    Stopwatch m_stopwatch;
    Provenance m_provenance{m_settings, m_job.data, m_job.initial};
    ThreadPool m_threads{usableCores()};
    SearchSite m_site{m_device, m_allocator};
    SearchKeeper m_searchKeeper{m_device, m_allocator, m_settings};
    std::optional<Trainer> m_trainer;
    std::int64_t m_epochPeak = 0;
    TrainingResult m_result;
};

} // namespace

Model TrainingJob::startingModel() const
{
    if (resumeFrom)
        return resumeFrom->model;
    if (initial) {
        Model model = Model::withTensors(architectureOf(*this), initial->tensors());
        model.trained = initial->trained;
        return model;
    }
    Model model(architectureOf(*this), settings.seed);
    if (settings.constant > 0)
        model.parameters.back() = static_cast<float>(settings.constant);
    return model;
}

double TrainingJob::progressAt(const BatchEnd& batch) const
{
    const int before = resumeFrom ? resumeFrom->epoch : 0;
    return (batch.epoch - 1 - before + 1.0 * batch.batch / batch.batches) / (settings.epochs - before);
}

void checkTrainingJob(const TrainingJob& job)
{
    job.settings.check();
    if (job.data.train.empty() || job.data.validation.empty())
        throw InputError(concat(job.data.name, " has no usable maps ",
                                job.data.train.empty() ? "to train on" : "for validation",
                                "; a folder without subfolders needs at least three different maps"));
    if (job.initial && job.initial->kind() != job.settings.encoder)
        throw InputError(concat("the model to start from is a ", nameOf(job.initial->kind()), ", not a ",
                                nameOf(job.settings.encoder)));
    if (job.resumeFrom)
        Provenance(job.settings, job.data, job.initial).check(*job.resumeFrom);
    const Architecture architecture = job.startingModel().architecture();
    checkInput(architecture, job.data.train);
    checkInput(architecture, job.data.validation);
    if (job.initial && architecture.kind != EncoderKind::Guide && architecture.input() != job.settings.input)
        throw InputError(concat("the input of the model to start from is ",
                                nameOf(architecture.input().value()), ", not ", nameOf(job.settings.input)));
}

TrainingResult runTrainingJob(const TrainingJob& job, Device& device, CachingAllocator& allocator,
                              const RecordSink& sink, const std::stop_token& stop)
{
    checkTrainingJob(job);
    checkPlace(job.searchOn.value_or(SearchPlace::Auto), device.info(), job.settings.search.engine);
    return TrainingRunner(job, device, allocator, sink, stop).run();
}

} // namespace astarscope
