#include "core/device/devices.h"
#include "core/jobs/training_job.h"
#include "core/maps/endpoints.h"
#include "core/memory/size_rules.h"
#include "core/planners/comparison/evaluation.h"
#include "core/profiler/explanation.h"
#include "core/profiler/training_verdict.h"
#include "core/training/trainer.h"
#include "core/training/training_settings.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <numeric>

namespace astarscope::test {
namespace {

std::vector<Example> examplesOf(GridSize size, int count, int firstSeed = 0)
{
    std::vector<Example> examples;
    for (int seed = firstSeed; seed < firstSeed + count; ++seed) {
        const OccupancyMap map = generateMap(MapKind::Traps, size, seed);
        examples.push_back({std::to_string(seed), map, defaultEndpoints(map).goal});
    }
    return examples;
}

struct Trained {
    TrainingResult result;
    Run run;
    std::vector<Checkpoint> checkpoints;
};

Trained train(TrainingJob job, std::int64_t budget = gibibyte)
{
    Trained trained;
    job.save = [&](const Checkpoint& checkpoint) { trained.checkpoints.push_back(checkpoint); };
    const std::unique_ptr<Device> cpu = openCpu();
    CachingAllocator allocator(*cpu, budget);
    trained.result = runTrainingJob(job, *cpu, allocator, [&](const std::vector<Record>& records) {
        for (const Record& record : records)
            trained.run.append(record);
    });
    return trained;
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT

    Dataset m_data{"traps", examplesOf({32, 24}, 16), examplesOf({32, 24}, 3, 100)};
    TrainingSettings m_unet{.encoder = EncoderKind::Unet, .epochs = 4, .batchSize = 4};

private slots:
    void theSplitterKeepsEveryItemAndTheSizeThatFitted()
    {
        std::vector<int> items(100);
        std::iota(items.begin(), items.end(), 0);
        std::vector<std::size_t> splits;
        Splitter splitter(100,
                          [&](const OutOfMemory&, std::size_t, std::size_t next) { splits.push_back(next); });
        const std::span<const int> batch(items);
        for (int round = 0; round < 2; ++round) {
            std::vector<int> seen;
            splitter.forEachChunk(batch, [&](std::span<const int> chunk) {
                if (chunk.size() > 13)
                    throw OutOfMemory("too many");
                seen.insert(seen.end(), chunk.begin(), chunk.end());
            });
            QCOMPARE(seen, items);
        }
        QCOMPARE(splits, (std::vector<std::size_t>{50, 25, 13}));

        QVERIFY_THROWS_EXCEPTION(InputError,
                                 splitter.forEachChunk(batch, [](auto) { throw InputError("no"); }));
        QCOMPARE(splitter.chunk(), 13U);
        QVERIFY_THROWS_EXCEPTION(OutOfMemory,
                                 splitter.forEachChunk(batch, [](auto) { throw OutOfMemory("no"); }));
        QCOMPARE(splitter.chunk(), 1U);
    }

    void unevenChunksGiveTheUnsplitGradient()
    {
        const std::vector<Example> examples = examplesOf({150, 100}, 7);
        std::vector<Task> tasks;
        Random random(1);
        std::transform(
            examples.begin(), examples.end(), std::back_inserter(tasks),
            [&](const Example& example) { return drawTrainingTask(example, Moves::Moore, random); });
        const auto gradientWithin = [&](std::int64_t budget) {
            const std::unique_ptr<Device> cpu = openCpu();
            CachingAllocator allocator(*cpu, budget);
            const SearchSite site(*cpu, allocator);
            Trainer trainer(site, Model({EncoderKind::Unet}, 1), m_unet, Splitter(7));
            trainer.gather(tasks);
            return std::pair{trainer.optimiser().gathered(), trainer.chunk()};
        };
        const auto [whole, wholeChunk] = gradientWithin(gibibyte);
        QCOMPARE(wholeChunk, 7U);
        // oneDNN's scratch differs between processors, so find the budget at which the batch first splits.
        std::pair<std::vector<float>, std::size_t> tighter{{}, 7};
        for (std::int64_t budget = 100 * mebibyte; tighter.second == 7; budget -= 4 * mebibyte)
            tighter = gradientWithin(budget);
        const auto& [split, splitChunk] = tighter;
        QVERIFY(splitChunk == 4 || splitChunk == 2);
        qInfo("relative error: %.1e", relativeError(split, whole));
        VERIFY_AT_MOST(relativeError(split, whole), 1e-5);
    }

    void learnsInFlatMemory()
    {
        m_unet.epochs = 8;
        const Trained trained = train({m_data, m_unet});
        const std::vector<EpochEnd>& epochs = trained.run.epochs();
        QCOMPARE(epochs.size(), 8U);
        QVERIFY(epochs.back().loss < epochs.front().loss);
        QVERIFY(std::all_of(epochs.begin(), epochs.end(), [&](const EpochEnd& epoch) {
            return epoch.allocated == epochs.front().allocated;
        }));
        VERIFY_CONTAINS(explain(trained.run).summary.c_str(), "Flat");
    }

    void keepsEachEpochsHardestSearchStepByStep()
    {
        TrainingSettings settings = m_unet;
        settings.epochs = 2;
        settings.search.engine = Engine::Dense;
        const Trained trained = train({m_data, settings});
        QCOMPARE(trained.run.batches().size(), 8U);
        QCOMPARE(trained.run.keptSearches().size(), 2U);
        const auto& run = trained.run.keptSearches().at(trained.run.detailOfEpoch(2).value());
        const KeptSearchStart& origin = run->origin().value();
        QVERIFY(origin.epoch == 2);
        QVERIFY(origin.reason == KeptSearchReason::Hardest);
        QVERIFY(origin.maps == 4);

        // Its records are enough to repeat it, and its memory is that of the batch that it ran in.
        const SearchResult again = record({run->search()->start()}, *openCpu(), gibibyte).result;
        QCOMPARE(run->search()->trace().order, again.trace.order);
        QCOMPARE(std::ssize(run->search()->gradient()), 32 * 24);
        const BatchEnd& batch = trained.run.batches().at(4 + origin.batch - 1);
        QCOMPARE(run->memory().statsAt(run->lastPosition()).allocatedBytes.all.peak, batch.peakAllocated);
        const MemoryStats atTurn = run->memory().statsAt(run->forwardSteps());
        QVERIFY(atTurn.byOwner[Owner::Activations] > 0);
        QVERIFY(atTurn.byOwner[Owner::SavedSteps] >= run->forwardSteps() * 4 * 32 * 24 * 4);
        QCOMPARE(run->stampAt(run->lastPosition()).phase, Phase::EncoderBackward);
    }

    void aJournalOpensWithTheLayoutSoFar()
    {
        const std::unique_ptr<Device> cpu = openCpu();
        CachingAllocator allocator(*cpu, gibibyte);
        std::vector<Buffer<char>> buffers;
        for (std::size_t index = 1; index < 30; ++index)
            buffers.emplace_back(allocator, index * 70'000, Owner::Maps);
        for (const std::size_t index : {0, 4, 3, 9, 10, 20, 27}) // Some merge with a free neighbour.
            buffers[index] = {};
        allocator.startJournal();
        MemoryTimeline timeline;
        for (const MemoryChange& change : allocator.takeChanges())
            timeline.append(0, change);
        const auto rebuilt = timeline.statsAt(0).flat();
        for (const auto& [key, value] : allocator.stats().flat())
            QVERIFY2(!key.ends_with(".current") || rebuilt.at(key) == value, key.c_str());
    }

    void aSeedDecidesTheWeightsWithOrWithoutAPause()
    {
        for (const EncoderKind encoder : {EncoderKind::Cnn, EncoderKind::Unet, EncoderKind::Guide}) {
            TrainingSettings settings{
                .encoder = encoder, .optimiser = OptimiserKind::Adam, .epochs = 2, .batchSize = 6};
            settings.loss = settingsFor({{"encoder", concat(nameOf(encoder))}}, m_data).loss;
            const Trained whole = train({m_data, settings});
            const Trained resumed = train({m_data, settings, whole.checkpoints.front()});
            QCOMPARE(resumed.checkpoints.size(), 1U);
            QCOMPARE(resumed.checkpoints.back().model.parameters, whole.checkpoints.back().model.parameters);
            QCOMPARE(resumed.checkpoints.back().model.statistics, whole.checkpoints.back().model.statistics);

            settings.epochs = 1;
            QCOMPARE(train({m_data, settings}).checkpoints.back().model.parameters,
                     whole.checkpoints.front().model.parameters);
            settings.seed = 1;
            QVERIFY(train({m_data, settings}).checkpoints.back().model.parameters !=
                    whole.checkpoints.front().model.parameters);
            QCOMPARE(messageOf<InputError>([&] {
                         train({m_data, settings, whole.checkpoints.front()});
                     }),
                     "the training cannot go on from its checkpoint: seed was 0 and is now 1");
        }
    }

    void aCosineScheduleResumesOnlyOverItsOwnEpochs()
    {
        TrainingSettings settings{.encoder = EncoderKind::Unet,
                                  .epochs = 2,
                                  .batchSize = 8,
                                  .rate = 0.01,
                                  .schedule = Schedule::Cosine};
        QCOMPARE(settings.rateAt(0.025), 0.005);
        QCOMPARE(settings.rateAt(0.05), 0.01);
        QCOMPARE(settings.rateAt(0.525), 0.005);
        VERIFY_AT_MOST(settings.rateAt(1), 1e-12);

        const Trained whole = train({m_data, settings});
        QCOMPARE(train({m_data, settings, whole.checkpoints.front()}).checkpoints.back().model.parameters,
                 whole.checkpoints.back().model.parameters);
        settings.epochs = 3;
        VERIFY_CONTAINS(messageOf<InputError>([&] {
                            train({m_data, settings, whole.checkpoints.back()});
                        }),
                        "its cosine schedule spans 2 epochs, not 3");
        QVERIFY(train({m_data, settings}).checkpoints.front().model.parameters !=
                whole.checkpoints.front().model.parameters);
    }

    void clippingShortensOnlyLongGradients()
    {
        const std::unique_ptr<Device> cpu = openCpu();
        DirectAllocator allocator(*cpu);
        const auto firstMomentAfter = [&](std::optional<double> largestNorm) {
            Encoder encoder(*cpu, allocator, Model({EncoderKind::Cnn, {32}}, 0));
            Optimiser optimiser(encoder, OptimiserKind::Adam, 0.01);
            std::vector<float> gradient{3, 4};
            gradient.resize(encoder.parameterCount());
            optimiser.add(gradient.data(), 1);
            optimiser.step(largestNorm);
            return optimiser.state().moments.front();
        };
        QCOMPARE(firstMomentAfter(6), firstMomentAfter({}));
        QCOMPARE(firstMomentAfter(1), firstMomentAfter({}) / 5);
    }

    void fineTuningTakesOverAModelAndResumes()
    {
        TrainingJob job{.data = m_data,
                        .settings = {.encoder = EncoderKind::Unet, .epochs = 2, .batchSize = 8, .rate = 1e-6},
                        .initial = Model({EncoderKind::Unet, {4, 8}}, 7)};
        const Trained whole = train(job);
        const Checkpoint& last = whole.checkpoints.back();
        VERIFY_AT_MOST(relativeError(last.model.parameters, job.initial->parameters), 1e-3);

        job.resumeFrom = whole.checkpoints.front();
        QCOMPARE(train(job).checkpoints.back().model.parameters, last.model.parameters);
        job.initial = Model({EncoderKind::Unet, {4, 8}}, 8);
        VERIFY_CONTAINS(messageOf<InputError>([&] { train(job); }), "it did not start from this model");
        job.initial = Model({EncoderKind::Cnn, {32}}, 7);
        VERIFY_CONTAINS(messageOf<InputError>([&] { train(job); }), "is a cnn, not a unet");
        job.initial.reset();
        QCOMPARE(train(job).checkpoints.back().digests, last.digests);
    }

    void retainedGraphsClimbUntilMemoryRunsOut()
    {
        TrainingSettings settings = m_unet;
        settings.epochs = 50;
        settings.retainGraph = true;
        const Trained trained = train({m_data, settings}, 72 * mebibyte);
        QCOMPARE(trained.result.outcome, Outcome::OutOfMemory);
        QVERIFY(trained.result.epochs >= 5);
        VERIFY_CONTAINS(explain(trained.run).summary.c_str(), "Retention");
        VERIFY_CONTAINS(trained.result.oom->remedy.c_str(), "--retain-graph");
    }

    void emptyingTheCacheLowersReservedAndNotThePeak()
    {
        TrainingSettings settings = m_unet;
        settings.epochs = 1;
        const EpochEnd cached = train({m_data, settings}).run.epochs().back();
        settings.emptyCache = true;
        const EpochEnd emptied = train({m_data, settings}).run.epochs().back();
        QVERIFY(emptied.reserved < cached.reserved);
        VERIFY_AT_MOST(20 * std::abs(emptied.peakAllocated - cached.peakAllocated), cached.peakAllocated);
    }

    void theDenseEngineSplitsAndThenFailsWithAdvice()
    {
        const Dataset data{"large", examplesOf({200, 100}, 4), examplesOf({200, 100}, 1)};
        TrainingSettings settings = m_unet;
        settings.search.engine = Engine::Dense;
        settings.search.gRatio = 1;
        const Trained trained = train({data, settings}, 128 * mebibyte);
        QCOMPARE(trained.result.ooms, 3);
        QCOMPARE(trained.run.events().front().kind, EventKind::Split);
        QCOMPARE(trained.result.oom->report.stamp.epoch, 1);
        QCOMPARE(trained.run.keptSearches().size(), 3U);
        const Run& last = *trained.run.keptSearches().at(trained.run.events().back().detail.value());
        QCOMPARE(last.forwardSteps() + 1, trained.result.oom->report.stamp.step);
        QCOMPARE(last.memory().sampleAt(last.lastPosition()).allocated, trained.result.oom->report.allocated);
        VERIFY_CONTAINS(trained.result.oom->remedy.c_str(), "--engine sparse");
        VERIFY_CONTAINS(explain(trained.run).summary.c_str(), "long searches");
    }

    void theVerdictTellsTrainingsChunksFromValidations()
    {
        Run run;
        run.append(RunStart{});
        run.append(TrainingStart{});
        run.append(OomEvent{.report = {.stamp = {.epoch = 1, .batch = 0}}, .splitInto = 3});
        VERIFY_CONTAINS(explain(run).summary.c_str(),
                        "Whole batches fit, and validation does in chunks of 3.");
        run.append(OomEvent{.report = {.stamp = {.epoch = 2, .batch = 1}}, .splitInto = 1});
        run.append(OomEvent{.report = {.stamp = {.epoch = 2, .batch = 0}}, .splitInto = 2});
        VERIFY_CONTAINS(explain(run).summary.c_str(), "Chunks of 1 fit.");
    }

    void aReleasedTrainingKeepsItsWayOfScoringRows()
    {
        Dataset data = m_data;
        const auto map = std::make_shared<OccupancyMap>(generateMap(MapKind::Traps, {32, 24}, 100));
        data.validation.clear();
        for (int row = 0; row < 12; ++row)
            data.validation.push_back({.goal = defaultEndpoints(*map).goal, .sharedMap = map});
        Dataset asReleased = data;
        for (Example& example : asReleased.validation)
            example.map = *std::exchange(example.sharedMap, nullptr);

        const auto lastHmean = [](const Trained& trained) { return trained.run.epochs().back().hmean; };
        const TrainingSettings settings{.encoder = EncoderKind::Unet, .epochs = 3, .batchSize = 8};
        const Trained byRow = train({asReleased, settings});
        QVERIFY(lastHmean(train({data, settings})) != lastHmean(byRow));
        Checkpoint released = byRow.checkpoints.front();
        released.digests.clear();
        const Checkpoint second = train({data, settings, released}).checkpoints.front();
        QCOMPARE(lastHmean(train({data, settings, second})), lastHmean(byRow));
    }

    void aLossThatTurnsNanIsAnError()
    {
        TrainingSettings settings = m_unet;
        settings.rate = 1e38;
        VERIFY_CONTAINS(messageOf<Error>([&] { train({m_data, settings}); }), "NaN in epoch 1");
    }

    void plainSearchIsOptimalAndSavesNothing()
    {
        const std::unique_ptr<Device> cpu = openCpu();
        CachingAllocator allocator(*cpu, gibibyte);
        const SearchSite site(*cpu, allocator);
        Evaluation evaluation(site, m_data.train, {Moves::Octile});
        const Scores plain = evaluation.score({}).value();
        QCOMPARE(plain[scores::opt].mean, 100.0);
        QCOMPARE(plain[scores::lengthRatio].mean, 1.0);
        QVERIFY(plain[scores::exp].mean == 0);
        QVERIFY(plain[scores::hmean].mean == 0);

        const Scores greedy = evaluation.score({.gRatio = 0}).value();
        QVERIFY(greedy[scores::exp].low > 0);
        QVERIFY(greedy[scores::exp].low < greedy[scores::exp].mean);
        QVERIFY(greedy[scores::exp].mean < greedy[scores::exp].high);
        QVERIFY(greedy[scores::opt].mean < 100);
        QVERIFY(greedy[scores::lengthRatio].mean > 1);
        QVERIFY(greedy[scores::steps].mean < plain[scores::steps].mean);
    }
};

static const bool registered = registerSuite<TrainingTest>();

} // namespace astarscope::test

#include "training_test.moc"
