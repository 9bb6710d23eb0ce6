#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/device/cpu_device.h"
#include "core/device/devices.h"
#include "core/diagnostics/direct_allocator.h"
#include "core/diagnostics/self_check.h"
#include "core/jobs/training_job.h"
#include "core/maps/endpoints.h"
#include "core/training/training_settings.h"
#include "tests/gpu_check/checks.h"
#include "tests/gpu_check/convolution_check.h"

#include <algorithm>

namespace astarscope::check {
namespace {

struct Pass {
    std::vector<float> costs;
    std::vector<float> gradient;
    double seconds = INFINITY; ///< The best of the rounds.
};

Pass passOn(Device& device, const Model& model, const HostBatch& batch,
            std::unique_ptr<NetworkKernels> kernels, int rounds)
{
    CachingAllocator allocator(device, defaultBudget(device));
    const auto passable = toDevice(device, allocator, batch.passable, Owner::Maps);
    const auto byCost = toDevice(device, allocator, batch.upstream, Owner::Maps);
    const Buffer<float> byParameters(allocator, model.parameters.size(), Owner::Parameters);
    const auto pictures =
        toDevice(device, allocator, samplePictures(model.architecture(), passable.size()), Owner::Maps);
    const Problems problems{.size = batch.size,
                            .endpoints = batch.endpoints,
                            .passable = passable.data(),
                            .pictures = pictures.data()};
    const Encoder encoder(device, allocator, model, std::move(kernels));
    Pass result;
    for (int round = 0; round < rounds; ++round) {
        const Stopwatch stopwatch;
        EncoderPass pass = encoder.forward(problems, EncoderMode::Training);
        encoder.backward(pass, byCost.data(), byParameters.data());
        device.synchronize();
        result.seconds = std::min(result.seconds, stopwatch.seconds());
        result.costs = toHost(device, pass.costs(), passable.size());
        result.gradient = toHost(device, byParameters);
    }
    return result;
}

void checkEncoder(Bench& bench, const Model& model, const HostBatch& batch)
{
    const std::unique_ptr<Device> cpu = openCpu();
    const Pass expected = passOn(*cpu, model, batch, makeCpuNetworkKernels(), 2);
    for (const bool mayUseCublas : {true, false}) {
        if (mayUseCublas && !startsCublas(bench.gpu))
            continue;
        const Pass actual = passOn(bench.gpu, model, batch, makeCudaNetworkKernels(bench.gpu, mayUseCublas),
                                   bench.sized(5, 1));
        const double costError = relativeError(actual.costs, expected.costs);
        const double gradientError = relativeError(actual.gradient, expected.gradient);
        // Rounding flips a few of the millions of ReLUs, which shows in a gradient that is mostly noise.
        bench.report({concat(nameOf(model.kind()), ", ", batch.endpoints.size(), " of ", batch.size,
                             mayUseCublas ? "" : ", without cuBLAS"),
                      costError <= 1e-4 && gradientError <= 2e-2,
                      concat("cost error ", costError, ", gradient error ", gradientError,
                             "; forward and backward ", inMilliseconds(actual.seconds), ", and ",
                             inMilliseconds(expected.seconds), " on the CPU")});
    }
}

struct Trained {
    std::vector<float> weights;
    std::vector<BatchEnd> batches;
    std::vector<EpochEnd> epochs;
    TrainingStart start;
};

Trained trainOn(Device& device, TrainingJob job, const RecordSink& recorder)
{
    Trained trained;
    job.save = [&](const Checkpoint& checkpoint) { trained.weights = checkpoint.model.parameters; };
    CachingAllocator allocator(device, defaultBudget(device));
    const TrainingResult result =
        runTrainingJob(job, device, allocator, [&](const std::vector<Record>& records) {
            for (const Record& record : records) {
                if (const auto* const start = std::get_if<TrainingStart>(&record))
                    trained.start = *start;
                else if (const auto* const batch = std::get_if<BatchEnd>(&record))
                    trained.batches.push_back(*batch);
                else if (const auto* const epoch = std::get_if<EpochEnd>(&record))
                    trained.epochs.push_back(*epoch);
            }
            if (recorder)
                recorder(records);
        });
    if (result.outcome != Outcome::Done)
        throw Error(concat("the training ended as ", nameOf(result.outcome)));
    return trained;
}

/// Its loss is smooth, so a whole training stays close to the CPU's.
void checkGuide(Bench& bench, const Dataset& data)
{
    const TrainingJob job{data, settingsFor({{"epochs", "1"}, {"encoder", "guide"}}, data)};
    const EpochEnd actual = trainOn(bench.gpu, job, {}).epochs.back();
    const EpochEnd expected = trainOn(*openCpu(), job, {}).epochs.back();
    const double loss = expected.validationLoss.value();
    bench.report({"training a guide", std::abs(actual.validationLoss.value() - loss) <= 0.02 * loss,
                  concat("validation loss ", *actual.validationLoss, " in ", inMilliseconds(actual.seconds),
                         ", and ", loss, " in ", inMilliseconds(expected.seconds), " on the CPU")});
}

} // namespace

/// Small enough for compute-sanitizer, with every kernel and the odd sizes at which tiles are cut off.
void checkSmallCases(Bench& bench)
{
    Bench::note(startsCublas(bench.gpu)
                    ? "cuBLAS is used for wide layers"
                    : "cuBLAS was NOT checked: it does not load, so every layer is direct");
    bench.attempt("the doctor's checks", [&] {
        for (const CheckResult& result : runSelfCheck(bench.gpu))
            bench.report(result);
    });
    bench.attempt("the L1 loss", [&] {
        DirectAllocator allocator(bench.gpu);
        const auto cells =
            toDevice(bench.gpu, allocator, std::vector<std::uint8_t>{1, 1, 0, 0, 1, 0, 1, 0}, Owner::Maps);
        const Buffer<float> upstream(allocator, 4, Owner::Maps);
        const double loss = l1Loss(bench.gpu, allocator, cells.data(), cells.data() + 4, 4, upstream.data());
        bench.report({"the L1 loss",
                      loss == 0.5 && toHost(bench.gpu, upstream) == std::vector{0.0F, 0.25F, -0.25F, 0.0F},
                      toText(loss)});
    });
    for (const Convolution& convolution :
         {Convolution{{2, 19, 37, 2}, 8}, Convolution{{1, 17, 33, 20}, 12}, Convolution{{1, 5, 3, 9}, 1},
          Convolution{{2, 3, 5, 64}, 128}, Convolution{{2, 5, 7, 19}, 66, 1},
          bench.sized<Convolution>({{20, 2, 2, 60}, 60}, {{20, 2, 2, 4}, 4})}) // More tiles than blocks.
        bench.attempt("a convolution", [&] { bench.report(checkConvolution(bench.gpu, convolution)); });
}

void checkEncoders(Bench& bench)
{
    if (!bench.isRehearsal)
        bench.attempt("two bands", [&] { bench.report(checkConvolution(bench.gpu, convolutionOfTwoBands)); });
    const auto check = [&](const Model& model, GridSize size, int maps) {
        bench.attempt(std::string(nameOf(model.kind())), [&] {
            checkEncoder(bench, model, sampleBatch(MapKind::Traps, size, bench.sized(maps, 1), 0, 1));
        });
    };
    const Model cnn({EncoderKind::Cnn, bench.sized(std::vector<int>(), std::vector{32})}, 1);
    check(bench.sized(Model({EncoderKind::Unet}, 1), Model({EncoderKind::Unet, {8, 12}}, 1)),
          bench.usualSize(), 4);
    check(cnn, bench.sized<GridSize>({32, 32}, {8, 8}), 100);
    check(cnn, bench.usualSize(), 1);
    check({{.kind = EncoderKind::Tiles, .inputs = 3, .isScaled = true, .tile = 2}, 1},
          bench.sized<GridSize>({400, 200}, {5, 4}), 2);
    check({{.kind = EncoderKind::CnnDown, .inputs = 4, .isScaled = true, .tile = bench.sized(8, 2)}, 1},
          bench.sized<GridSize>({12, 12}, {4, 4}), 100);
    check({{EncoderKind::VggUnet, bench.sized(std::vector<int>(), {2, 2, 2, 2, 2}), 4}, 1},
          bench.sized<GridSize>({64, 64}, {18, 17}), 4);
}

void checkTraining(Bench& bench)
{
    Dataset data{"generated rooms, mazes and traps"};
    const int maps = bench.sized(240, 2);
    for (int index = 0; index < maps + bench.sized(12, 1); ++index) {
        const MapKind kind = std::array{MapKind::Rooms, MapKind::Maze, MapKind::Traps}.at(index % 3);
        const OccupancyMap map = generateMap(kind, bench.sized<GridSize>({400, 200}, {9, 7}), index);
        (index < maps ? data.train : data.validation)
            .push_back({toText(index), map, defaultEndpoints(map).goal});
    }
    bench.attempt("training a guide", [&] { checkGuide(bench, data); });
    TrainingJob job{data, settingsFor({{"epochs", toText(bench.sized(2, 1))}, {"encoder", "unet"}}, data)};

    std::optional<Trained> first;
    for (const SearchPlace place : enumValues<SearchPlace>()) {
        const std::string name =
            concat("training unet on ", counted(maps, "map"), ", search on ", nameOf(place));
        bench.attempt(name, [&] {
            job.searchOn = place;
            const Trained trained = trainOn(
                bench.gpu, job, place == SearchPlace::Gpu ? bench.recorder("training.jsonl") : RecordSink());
            if (!first)
                first = trained;
            const bool isSame = trained.weights == first->weights;
            bench.report({name, isSame,
                          concat(isSame ? "" : "OTHER WEIGHTS; ", "the last epoch took ",
                                 inMilliseconds(trained.epochs.back().seconds), ", searching on ",
                                 trained.start.searchDevice, " ", trained.start.searchReason)});
        });
    }
    bench.attempt("training on the CPU", [&] {
        job.searchOn.reset();
        job.settings.epochs = 1;
        const Trained onCpu = trainOn(*openCpu(), job, {});
        // Later batches drift apart, as rounding tips near ties in their searches.
        const double expected = onCpu.batches.front().loss.value();
        const double actual = first.value().batches.front().loss.value();
        bench.report(
            {"the first batch's loss against the CPU's", std::abs(actual - expected) <= 0.02 * expected,
             concat(actual, " and ", expected, "; the epoch's ", first->epochs.front().loss.value(), " and ",
                    onCpu.epochs.front().loss.value(), "; on ", counted(usableCores(), "core"),
                    " the epoch took ", inMilliseconds(onCpu.epochs.front().seconds))});
    });
}

} // namespace astarscope::check
