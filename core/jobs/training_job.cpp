#include "core/jobs/training_job.h"

#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/device/cpu_device.h"
#include "core/device/device_error.h"
#include "core/training/evaluation.h"
#include "core/training/trainer.h"

namespace astarscope {
namespace {

constexpr int validationStarts = 6;

std::string recipeOf(const TrainingJob& job)
{
    return concat(job.settings.recipe(), " on ", counted(std::ssize(job.data.train), "map"));
}

/// Shuffled batches, each of maps of one size.
std::vector<std::vector<const Example*>> drawBatches(const std::vector<Example>& examples,
                                                     std::size_t batchSize, Random& random)
{
    std::vector<const Example*> shuffled;
    for (const Example& example : examples) {
        shuffled.push_back(&example);
        std::swap(shuffled.back(), shuffled[random.between(0, static_cast<int>(shuffled.size()) - 1)]);
    }
    std::vector<std::vector<const Example*>> batches;
    std::map<std::pair<int, int>, std::size_t> filling;
    for (const Example* example : shuffled) {
        const auto [entry, isNew] = filling.try_emplace({example->map.size.width, example->map.size.height});
        if (isNew || batches[entry->second].size() == batchSize) {
            entry->second = batches.size();
            batches.emplace_back();
        }
        batches[entry->second].push_back(example);
    }
    return batches;
}

std::string remedyFor(const OomReport& report, const TrainingSettings& settings)
{
    const std::string start =
        concat("Even one map needs over ", formatBytes(report.reserved + report.segment), ". To fit, ");
    if (settings.retainGraph)
        return start + "drop --retain-graph, which keeps every batch's activations and saved steps.";
    if (settings.search.engine == Engine::Dense && report.byOwner[Owner::SavedSteps] > 0)
        return start +
               "use the sparse engine (--engine sparse), which gives the same gradient and saves no steps.";
    return start + (settings.encoder == EncoderKind::Cnn
                        ? "use --encoder unet, which needs a tenth as much, or raise the budget."
                        : "raise the budget, or use smaller maps.");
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
        const DeviceInfo& device = m_device.info();
        m_sink({RunStart{device.id, device.name, device.memory, m_allocator.budget(),
                         m_device.memory().available},
                TrainingStart{m_job.data.name, std::ssize(m_job.data.train), m_settings.search.engine,
                              m_settings.recipe(), m_settings.epochs}});
        try {
            m_result.outcome = train() ? Outcome::Done : Outcome::Cancelled;
        } catch (const OutOfMemory& error) {
            m_result.outcome = Outcome::OutOfMemory;
            m_result.oom = eventFor(error, remedyFor(error.report(), m_settings));
            m_sink({*m_result.oom});
        } catch (const Error& error) {
            end(dynamic_cast<const DeviceError*>(&error) ? Outcome::DeviceFailure : Outcome::Failed,
                error.what());
            throw;
        }
        end(m_result.outcome, {});
        return m_result;
    }

private:
    bool train()
    {
        const std::optional<Checkpoint>& resumed = m_job.resumeFrom;
        const auto listener = [this](bool changesBatchNorm) {
            return [this, changesBatchNorm](const OutOfMemory& error, std::size_t failed, std::size_t next) {
                OomEvent event = eventFor(
                    error,
                    concat("Split ", failed, " maps into chunks of ", next, ".",
                           changesBatchNorm
                               ? " Batch norm then sees each chunk's statistics, which changes the result."
                               : ""));
                event.splitInto = static_cast<std::int32_t>(next);
                m_sink({event});
            };
        };
        const bool isCnn = m_settings.encoder == EncoderKind::Cnn;
        m_trainer.emplace(m_device, m_allocator,
                          resumed ? resumed->model
                          : isCnn ? Model::cnn(m_settings.seed)
                                  : Model::unet(m_settings.seed),
                          m_settings,
                          Splitter(resumed ? resumed->chunk : m_settings.batchSize, listener(isCnn)));
        if (resumed) {
            m_trainer->optimiser().restore(resumed->optimiser);
            m_result = {
                .epochs = resumed->epoch, .bestEpoch = resumed->bestEpoch, .bestHmean = resumed->bestHmean};
        }
        Evaluation validation(m_device, m_allocator, m_job.data.validation, m_settings.search.moves,
                              validationStarts, listener(false));
        while (m_result.epochs < m_settings.epochs) {
            try {
                if (!runEpoch(m_result.epochs + 1, validation))
                    return false;
            } catch (const InputError&) { // The search's refusal of a cost: all else was checked before.
                failAsDiverged();
            }
        }
        return true;
    }

    bool runEpoch(int number, Evaluation& validation)
    {
        notePeak();
        m_allocator.resetPeakStats();
        EpochEnd epoch{.epoch = number};
        const Stopwatch training;
        Random random(static_cast<std::uint64_t>(m_settings.seed) << 32 | number);
        const auto batches = drawBatches(m_job.data.train, m_settings.batchSize, random);
        for (int index = 0; index < std::ssize(batches); ++index) {
            if (m_stop.stop_requested())
                return false;
            const std::vector<Task> tasks =
                drawTrainingTasks(batches[index], m_settings.search.moves, random, m_threads);
            m_allocator.markBatch(number, index + 1);
            epoch.loss += m_trainer->gather(tasks) * static_cast<double>(tasks.size()) /
                          static_cast<double>(m_job.data.train.size());
            m_trainer->optimiser().step();
            if (m_settings.emptyCache)
                m_allocator.emptyCache();
            if (m_job.showProgress)
                m_job.showProgress(number, (index + 1.0) / static_cast<double>(batches.size()));
        }
        m_device.synchronize();
        epoch.seconds = training.seconds();

        m_allocator.markBatch(number, 0);
        const std::optional<Scores> scores =
            validation.score({&m_trainer->encoder(), m_settings.search.gRatio}, m_stop);
        if (scores)
            finishEpoch(epoch, *scores);
        return scores.has_value();
    }

    void finishEpoch(EpochEnd epoch, const Scores& scores)
    {
        if (m_settings.emptyCache)
            m_allocator.emptyCache();
        const MemoryStats stats = m_allocator.stats();
        epoch.validationLoss = scores.loss;
        epoch.opt = scores.opt.mean;
        epoch.exp = scores.exp.mean;
        epoch.hmean = scores.hmean.mean;
        epoch.peakAllocated = stats.allocatedBytes.all.peak;
        epoch.allocated = stats.allocatedBytes.all.current;
        epoch.reserved = stats.reservedBytes.all.current;
        epoch.byOwner = stats.byOwner;

        Checkpoint checkpoint{m_trainer->encoder().model(), m_trainer->optimiser().state(), recipeOf(m_job),
                              epoch.epoch, static_cast<std::int64_t>(m_trainer->chunk())};
        for (const auto* values :
             {&checkpoint.model.parameters, &checkpoint.model.statistics, &checkpoint.optimiser.moments}) {
            if (!std::all_of(values->begin(), values->end(),
                             [](float value) { return std::isfinite(value); }))
                failAsDiverged();
        }
        if (m_result.bestEpoch == 0 || static_cast<float>(epoch.hmean) > m_result.bestHmean) {
            m_result.bestEpoch = epoch.epoch;
            m_result.bestHmean = static_cast<float>(epoch.hmean);
        }
        checkpoint.bestEpoch = m_result.bestEpoch;
        checkpoint.bestHmean = m_result.bestHmean;
        m_sink({epoch});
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

    OomEvent eventFor(const OutOfMemory& error, std::string remedy) const
    {
        OomEvent event{.report = error.report(), .message = error.what(), .remedy = std::move(remedy)};
        if (event.report.requested > 0)
            event.message = describe(event.report, nameOf(m_device.info().memory));
        else
            event.report.stamp = m_allocator.stamp();
        if (m_trainer && event.report.stamp.batch > 0)
            event.mapName = m_trainer->mapAtHand();
        return event;
    }

    void notePeak()
    {
        m_result.peakAllocatedBytes =
            std::max(m_result.peakAllocatedBytes, m_allocator.stats().allocatedBytes.all.peak);
    }

    void end(Outcome outcome, const std::string& message)
    {
        notePeak();
        m_trainer.reset();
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
    ThreadPool m_threads{usableCores()};
    std::optional<Trainer> m_trainer;
    TrainingResult m_result;
};

} // namespace

void checkTrainingJob(const TrainingJob& job)
{
    job.settings.check();
    if (job.data.train.empty() || job.data.validation.empty())
        throw InputError(concat(job.data.name, " has no usable maps ",
                                job.data.train.empty() ? "to train on" : "for validation",
                                "; a folder without subfolders needs at least three"));
    if (job.resumeFrom && job.resumeFrom->recipe != recipeOf(job))
        throw InputError(concat("the checkpoint was trained with ", job.resumeFrom->recipe,
                                ", and cannot go on with ", recipeOf(job)));
}

TrainingResult runTrainingJob(const TrainingJob& job, Device& device, CachingAllocator& allocator,
                              const RecordSink& sink, const std::stop_token& stop)
{
    checkTrainingJob(job);
    return TrainingRunner(job, device, allocator, sink, stop).run();
}

} // namespace astarscope
