#include "core/diagnostics/self_check.h"

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/device/devices.h"
#include "core/diagnostics/direct_allocator.h"
#include "core/memory/caching_allocator.h"
#include "core/memory/out_of_memory.h"
#include "core/memory/size_rules.h"
#include "core/networks/kernels.h"
#include "core/networks/optimiser.h"

#include <algorithm>

namespace astarscope {
namespace {

Solution solveOn(Device& device, const HostBatch& batch, const SearchOptions& options)
{
    DirectAllocator allocator(device);
    return solve(device, allocator, batch, options);
}

bool takeSameSteps(const Solution& a, const Solution& b)
{
    const auto areSame = [](const Trace& x, const Trace& y) {
        return x.order == y.order && x.relaxed == y.relaxed;
    };
    return a.statuses == b.statuses && std::ranges::equal(a.traces, b.traces, areSame);
}

/// The costs, the gradients by the parameters and by the input, and the parameters and statistics afterwards.
using StepResult = std::array<std::vector<float>, 5>;

StepResult takeStep(Device& device, const Model& model, std::unique_ptr<NetworkKernels> kernels)
{
    const HostBatch batch = sampleBatch(MapKind::Blocks, {11, 7}, 2, 0, 1);
    DirectAllocator allocator(device);
    const auto passable = toDevice(device, allocator, batch.passable, Owner::Maps);
    const auto byCost = toDevice(device, allocator, batch.upstream, Owner::Maps);
    const Buffer<float> byParameters(allocator, model.parameters.size(), Owner::Parameters);
    const Architecture& architecture = model.architecture();
    const auto pictures =
        toDevice(device, allocator, samplePictures(architecture, passable.size()), Owner::Maps);
    const Buffer<float> byInput(allocator,
                                passable.size() * architecture.tile * architecture.tile * architecture.inputs,
                                Owner::Activations);

    Encoder encoder(device, allocator, model, std::move(kernels));
    Optimiser optimiser(encoder, OptimiserKind::Adam, 1e-4);
    EncoderPass pass = encoder.forward({.size = batch.size,
                                        .endpoints = batch.endpoints,
                                        .passable = passable.data(),
                                        .pictures = pictures.data()},
                                       EncoderMode::Training);
    encoder.backward(pass, byCost.data(), byParameters.data(), byInput.data());
    encoder.updateStatistics(pass);
    optimiser.add(byParameters.data(), 1);
    optimiser.step();
    const Model stepped = encoder.model();
    return {toHost(device, pass.costs(), passable.size()), toHost(device, byParameters),
            toHost(device, byInput), stepped.parameters, stepped.statistics};
}

} // namespace

CheckResult checkAgainstCpu(Device& device, const HostBatch& batch, const SearchOptions& options)
{
    const bool isCpu = device.info().kind == DeviceKind::Cpu;
    SearchOptions reference = options;
    reference.engine = isCpu && options.engine == Engine::Sparse ? Engine::Dense : Engine::Sparse;
    const Solution expected = solveOn(*openCpu(), batch, reference);
    const Solution actual = solveOn(device, batch, options);

    const std::string name =
        concat(nameOf(options.engine), ", ", nameOf(options.moves), ", horizon ", nameOf(options.horizon),
               ", ", batch.endpoints.size(), " of ", batch.size);
    if (!takeSameSteps(actual, expected))
        return {name, false, "the steps differ"};
    if (actual.histories != expected.histories || actual.paths != expected.paths)
        return {name, false, "the histories or paths differ"};
    const double error = relativeError(actual.gradient, expected.gradient);
    const double allowed =
        options.engine == reference.engine ? 0 : 1e-4; // One engine gives the same bits anywhere.
    return {name, error <= allowed,
            concat(counted(actual.totalSteps(), "step"), " equal, gradient error ", error)};
}

CheckResult checkRecoveryFromOom(Device& device)
{
    const std::string name = "out of memory and recovery";
    const HostBatch batch = sampleBatch(MapKind::Rooms, {128, 128}, 1, 0, 1);
    SearchOptions options{.engine = Engine::Dense, .maxSteps = 200, .saveForBackward = true};
    CachingAllocator allocator(device, 2 * mebibyte);
    try {
        solve(device, allocator, batch, options);
        return {name, false, "the dense engine did not run out"};
    } catch (const OutOfMemory& error) {
        if (const std::int64_t left = allocator.stats().allocatedBytes.all.current; left != 0)
            return {name, false, concat(formatBytes(left), " stayed allocated")};
        options.engine = Engine::Sparse;
        const bool fits = solve(device, allocator, batch, options).totalSteps() == options.maxSteps;
        return {name, fits, concat("dense ran out ", describe(error.report().stamp), ", then sparse ran")};
    }
}

std::vector<std::uint8_t> samplePictures(const Architecture& model, std::size_t cells)
{
    std::vector<std::uint8_t> rgb(model.takesPictures() ? cells * model.tile * model.tile * Picture::channels
                                                        : 0);
    Random random(1);
    std::ranges::generate(rgb, [&] { return random.between(0, 255); });
    return rgb;
}

CheckResult compareParts(std::string name, std::span<const std::vector<float>> actual,
                         std::span<const std::vector<float>> expected, double tolerance)
{
    double worst = 0;
    for (std::size_t part = 0; part < expected.size(); ++part) {
        const double error = relativeError(actual[part], expected[part]);
        worst = std::isnan(error) ? INFINITY : std::max(worst, error);
    }
    return {std::move(name), worst <= tolerance, concat("error ", worst, " against plain convolutions")};
}

CheckResult checkTrainingStep(Device& device, const Model& model)
{
    return compareParts(concat("a training step of ", nameOf(model.kind())),
                        takeStep(device, model, makeNetworkKernels(device)),
                        takeStep(*openCpu(), model, makePlainNetworkKernels()), 1e-3);
}

std::vector<CheckResult> runSelfCheck(Device& device)
{
    std::vector<CheckResult> results;
    const HostBatch batch = sampleBatch(MapKind::Traps, {20, 14}, 2, 1.5, 1);
    for (const Engine engine : enumValues<Engine>()) {
        for (const auto& [moves, horizon] :
             {std::pair{Moves::Moore, Horizon::Batch}, std::pair{Moves::Octile, Horizon::Limit},
              std::pair{Moves::Four, Horizon::Off}}) {
            results.push_back(checkAgainstCpu(
                device, batch,
                {.engine = engine, .moves = moves, .horizon = horizon, .saveForBackward = true}));
        }
    }
    results.push_back(checkRecoveryFromOom(device));
    for (const Model& model : {Model({EncoderKind::Cnn, {32}}, 1), Model({EncoderKind::Unet, {8, 12}}, 1)})
        results.push_back(checkTrainingStep(device, model));
    return results;
}

} // namespace astarscope
