#include "core/base/text.h"
#include "core/device/devices.h"
#include "core/jobs/training_job.h"
#include "core/maps/endpoints.h"
#include "core/memory/size_rules.h"
#include "core/memory/workspace.h"
#include "core/networks/encoder.h"
#include "core/networks/kernels.h"
#include "core/training/training_settings.h"
#include "tests/benchmarks/baselines.h"
#include "tests/benchmarks/benchmarks.h"

namespace astarscope::bench {
namespace {

Row compareConvolution(const Convolution& convolution)
{
    const std::unique_ptr<Device> cpu = openCpu();
    CachingAllocator allocator(*cpu, gibibyte);
    Workspace workspace(allocator);
    const auto filled = [&](std::size_t count) {
        return toDevice(*cpu, allocator, std::vector(count, 0.1F), Owner::Activations);
    };
    const TensorShape& shape = convolution.input;
    const auto input = filled(shape.values());
    const auto output = filled(convolution.output().values());
    const auto weights = filled(9 * shape.channels * convolution.outChannels);
    const auto byInput = filled(input.size());
    const auto byWeights = filled(weights.size());

    const auto secondsWith = [&](NetworkKernels& kernels) {
        return medianSeconds([&] {
            kernels.convolve(convolution, input.data(), weights.data(), output.data(), workspace);
            kernels.findInputGradient(convolution, output.data(), weights.data(), byInput.data(), workspace);
            kernels.findWeightGradient(convolution, input.data(), output.data(), byWeights.data(), workspace);
        });
    };
    return {concat(shape.channels, " to ", counted(convolution.outChannels, "channel"), ", ", shape.samples,
                   " maps of ", GridSize{shape.width, shape.height}),
            secondsWith(*makeCpuNetworkKernels()), secondsWith(*makeOneDnnNetworkKernels()), "oneDNN"};
}

std::vector<Row> compareConvolutions()
{
    return {compareConvolution({{100, 32, 32, 32}, 64}), compareConvolution({{100, 32, 32, 128}, 256}),
            compareConvolution({{100, 32, 32, 256}, 1}), compareConvolution({{4, 200, 400, 8}, 8}),
            compareConvolution({{4, 200, 400, 20}, 8}),  compareConvolution({{4, 100, 200, 12}, 12}),
            compareConvolution({{4, 50, 100, 48}, 16}),  compareConvolution({{4, 25, 50, 80}, 32})};
}

/// Ours, and PyTorch's.
std::pair<Cost, Cost> costsOfPass(const Model& model, const HostBatch& batch)
{
    const std::unique_ptr<Device> cpu = openCpu();
    CachingAllocator allocator(*cpu, 2 * gibibyte);
    const auto passable = toDevice(*cpu, allocator, batch.passable, Owner::Maps);
    const auto byCost = toDevice(*cpu, allocator, batch.upstream, Owner::Maps);
    const Buffer<float> byParameters(allocator, model.parameters.size(), Owner::Parameters);
    const Encoder encoder(*cpu, allocator, model);
    EncoderPass pass;
    const double seconds = medianSeconds([&] {
        pass = encoder.forward({batch.size, batch.endpoints, passable.data()}, EncoderMode::Training);
        encoder.backward(pass, byCost.data(), byParameters.data());
    });
    // Reserved bytes are the ones that show in a process's resident memory, by which PyTorch is measured.
    return {{seconds, static_cast<double>(allocator.stats().reservedBytes.all.peak)},
            encoderInPyTorch(model, batch, toHost(*cpu, pass.costs(), passable.size()))};
}

/// Without validation.
double secondsOfEpoch(const TrainingJob& job)
{
    const std::unique_ptr<Device> cpu = openCpu();
    CachingAllocator allocator(*cpu, gibibyte);
    double seconds = 0;
    runTrainingJob(job, *cpu, allocator, [&](const std::vector<Record>& records) {
        for (const Record& record : records) {
            if (const auto* const epoch = std::get_if<EpochEnd>(&record))
                seconds = epoch->seconds;
        }
    });
    return seconds;
}

std::vector<Row> compareTraining(const Model& model, MapKind kind, GridSize size, int maps)
{
    Dataset data;
    for (int index = 0; index <= maps; ++index) {
        const OccupancyMap map = generateMap(kind, size, index);
        (index < maps ? data.train : data.validation).push_back({"", map, defaultEndpoints(map).goal});
    }
    const TrainingJob job{data,
                          settingsFor({{"epochs", "1"}, {"encoder", concat(nameOf(model.kind()))}}, data)};
    const int batchSize = job.settings.batchSize;
    const auto [ours, torch] = costsOfPass(model, sampleBatch(kind, size, batchSize, 0, 1));
    return {{concat("forward and backward, ", batchSize, " maps"), ours.seconds, torch.seconds, "PyTorch"},
            {"its peak, reserved", ours.peakBytes, torch.peakBytes, "PyTorch", Unit::Bytes},
            {concat("an epoch of ", maps, " maps, with its searches"), secondsOfEpoch(job),
             torch.seconds * maps / batchSize, "PyTorch's passes alone"}};
}

} // namespace

std::vector<Benchmark> networkBenchmarks()
{
    return {
        {"Encoder cnn, mazes of 32x32",
         [] {
             return compareTraining(Model({EncoderKind::Cnn}, 1), MapKind::Maze, {32, 32}, 800);
         }},
        {"Encoder unet, traps of 400x200",
         [] {
             return compareTraining(Model({EncoderKind::Unet}, 1), MapKind::Traps, {400, 200}, 240);
         }},
        {"Convolution and both its gradients", compareConvolutions},
    };
}

} // namespace astarscope::bench
