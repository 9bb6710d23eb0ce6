#include "core/device/devices.h"
#include "core/jobs/encoder_forecast.h"
#include "core/jobs/shortest_lengths.h"
#include "core/maps/demonstration.h"
#include "core/maps/endpoints.h"
#include "core/maps/shortest_path.h"
#include "core/maps/terrain.h"
#include "core/memory/size_rules.h"
#include "core/planners/comparison/evaluation.h"
#include "core/planners/planner_type.h"
#include "core/training/provenance.h"
#include "core/training/training_settings.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

std::vector<Example> examplesOf(int count, GridSize size = {9, 7})
{
    std::vector<Example> examples;
    for (int seed = 0; seed < count; ++seed) {
        const OccupancyMap map = generateMap(MapKind::Blocks, size, seed);
        examples.push_back({std::to_string(seed), map, defaultEndpoints(map).goal});
    }
    return examples;
}

struct Trained {
    TrainingResult result;
    Run run;
    std::vector<float> weights;
    MemoryStats memory;
};

/// The stand-in is too slow for a whole encoder, so a small one comes in as the checkpoint of no epoch.
TrainingJob jobFor(const Dataset& data, const Model& model)
{
    TrainingJob job{data, {.encoder = model.kind(), .epochs = 1, .batchSize = 2, .tmax = 1}};
    job.resumeFrom = {model, {0, std::vector<float>(2 * model.parameters.size())}, {}, 0, 2};
    Provenance(job.settings, data).stamp(*job.resumeFrom);
    return job;
}

Trained train(TrainingJob job, std::optional<SearchPlace> place,
              const std::unique_ptr<Device>& device = openGpu(0))
{
    Trained trained;
    job.searchOn = place;
    job.save = [&](const Checkpoint& checkpoint) { trained.weights = checkpoint.model.parameters; };
    CachingAllocator allocator(*device, 256 * mebibyte);
    trained.result = runTrainingJob(job, *device, allocator, [&](const std::vector<Record>& records) {
        for (const Record& record : records)
            trained.run.append(record);
    });
    trained.memory = allocator.stats();
    return trained;
}

} // namespace

class CudaPlacementTest : public QObject {
    Q_OBJECT

    Dataset m_data{"blocks", examplesOf(5), examplesOf(1)};

private slots:
    void init() { standin::reset(); }

    void everyPlacementGivesTheSameWeights()
    {
        const TrainingJob job = jobFor(m_data, Model({EncoderKind::Unet, {4, 8}}, 1));
        const Trained onGpu = train(job, SearchPlace::Gpu);
        const Trained onCpu = train(job, SearchPlace::Cpu);
        const Trained chosen = train(job, SearchPlace::Auto);
        QVERIFY(onGpu.weights != job.resumeFrom->model.parameters);
        QCOMPARE(onCpu.weights, onGpu.weights);
        QCOMPARE(chosen.weights, onGpu.weights);
        QCOMPARE(onCpu.run.epochs().back().validationLoss, onGpu.run.epochs().back().validationLoss);

        QCOMPARE(onGpu.result.searchDevice, "cuda:0");
        QCOMPARE(onCpu.result.searchDevice, "cpu");
        QCOMPARE(chosen.run.training()->searchDevice, chosen.result.searchDevice);
        VERIFY_CONTAINS(chosen.run.training()->searchReason.c_str(), "a trial batch took");
        // The trial leaves no trace in the job's figures.
        QCOMPARE(chosen.memory, (chosen.result.searchDevice == "cpu" ? onCpu : onGpu).memory);

        const auto searchBytesOf = [](const Trained& trained) {
            const Run& hardest = *trained.run.keptSearches().front();
            return hardest.memory().sampleAt(hardest.forwardSteps()).byOwner[Owner::SearchState];
        };
        QVERIFY(searchBytesOf(onGpu) > 0);
        QCOMPARE(searchBytesOf(onCpu), 0);
        QCOMPARE(onCpu.run.keptSearches().front()->search()->trace().order,
                 onGpu.run.keptSearches().front()->search()->trace().order);
    }

    void aGuideLearnsAndSearchesAsOnTheCpu()
    {
        const Dataset data{"blocks", examplesOf(4, {18, 13}), examplesOf(1, {18, 13})};
        const Model guide({EncoderKind::Guide, {8, 8, 8}}, 1);
        TrainingJob job{data, settingsFor({{"epochs", "2"}, {"encoder", "guide"}}, data)};
        job.initial = guide;
        const Trained expected = train(job, {}, openCpu());
        const Trained onGpu = train(job, SearchPlace::Gpu);
        QVERIFY(relativeError(expected.weights, guide.parameters) > 0.005);
        VERIFY_AT_MOST(relativeError(onGpu.weights, expected.weights), 1e-4);
        QCOMPARE(onGpu.run.epochs().back().exp, expected.run.epochs().back().exp);
        QCOMPARE(train(job, SearchPlace::Cpu).weights, onGpu.weights);
    }

    void thePathLossGivesTheSameWeightsInEitherPlace()
    {
        Dataset data{"terrain"};
        for (int seed = 0; seed < 3; ++seed) {
            Example example{"terrain", paintTerrain({6, 5}, 2, seed), {5, 4}, Point{}};
            const OccupancyMap& map = example.map;
            example.demonstration =
                cellsOf(cheapestPath(map, {{}, example.goal}, map.costs, Moves::Moore), map.size);
            (seed < 2 ? data.train : data.validation).push_back(example);
        }
        const TrainingJob job{data, settingsFor({{"epochs", "2"}}, data)};
        const Trained onGpu = train(job, SearchPlace::Gpu);
        QVERIFY(onGpu.weights != job.startingModel().parameters);
        QCOMPARE(train(job, SearchPlace::Cpu).weights, onGpu.weights);
        QCOMPARE(forecast(job, *openGpu(0), 256 * mebibyte).reservedBytes,
                 onGpu.memory.reservedBytes.all.peak);
    }

    void theSparseGradientEqualsTheCpusToTheBit()
    {
        const std::unique_ptr<Device> gpu = openGpu(0);
        const std::unique_ptr<Device> cpu = openCpu();
        DirectAllocator onGpu(*gpu);
        DirectAllocator onCpu(*cpu);
        for (const Moves moves : enumValues<Moves>()) {
            const HostBatch batch = sampleBatch(MapKind::Traps, {24, 16}, 2, 90, 1);
            const SearchOptions options{.moves = moves, .horizon = Horizon::Limit, .saveForBackward = true};
            QCOMPARE(solve(*gpu, onGpu, batch, options).gradient,
                     solve(*cpu, onCpu, batch, options).gradient);
        }
    }

    void aWideNetworkTrainsWithoutCublas()
    {
        const Dataset data{"tiny", examplesOf(1, {5, 4}), examplesOf(1, {5, 4})};
        const TrainingJob job = jobFor(data, Model({EncoderKind::Cnn, {64, 128}}, 1));
        const Trained with = train(job, SearchPlace::Cpu);
        QVERIFY(standin::activity().matrixProducts > 0);
        QCOMPARE(forecast(job, *openGpu(0), 256 * mebibyte).reservedBytes,
                 with.memory.reservedBytes.all.peak);

        standin::reset({.hasCublas = false});
        const Trained without = train(job, SearchPlace::Cpu);
        QCOMPARE(without.result.outcome, Outcome::Done);
        QCOMPARE(standin::activity().matrixProducts, 0);
        VERIFY_AT_MOST(relativeError(without.weights, with.weights), 0.02);
    }

    void scoresAndLengthsDoNotDependOnThePlace()
    {
        const std::unique_ptr<Device> gpu = openGpu(0);
        CachingAllocator allocator(*gpu, 256 * mebibyte);
        const Encoder encoder(*gpu, allocator, Model({EncoderKind::Unet, {4}}, 1));
        const Example& example = m_data.train.front();
        const std::vector problems{defaultEndpoints(example.map)};
        const auto resultsOn = [&](SearchPlace place) {
            SearchSite site(*gpu, allocator);
            Evaluation evaluation(site, m_data.validation, {Moves::Moore, 3});
            site.place(place, evaluation.sample(), allocator.budget());
            const Scores found = evaluation.score(plannerOf(encoder)).value();
            return std::tuple{found[scores::steps].mean, found[scores::loss].mean,
                              shortestLengths(site, allocator.budget(), example.map, problems)};
        };
        QVERIFY(resultsOn(SearchPlace::Cpu) == resultsOn(SearchPlace::Gpu));
    }

    void anImpossiblePlaceIsRefused()
    {
        TrainingJob job = jobFor(m_data, Model({EncoderKind::Unet, {4}}, 1));
        job.settings.search.engine = Engine::Dense;
        VERIFY_CONTAINS(messageOf<InputError>([&] { train(job, SearchPlace::Cpu); }),
                        "only the sparse engine");
        VERIFY_CONTAINS(
            messageOf<InputError>([] { checkPlace(SearchPlace::Gpu, openCpu()->info(), Engine::Sparse); }),
            "the device in use is the CPU");
    }
};

static const bool registered = registerSuite<CudaPlacementTest>();

} // namespace astarscope::test

#include "cuda_placement_test.moc"
