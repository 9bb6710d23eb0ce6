#include "core/diagnostics/training_step.h"

#include "core/base/text.h"
#include "core/device/devices.h"
#include "core/diagnostics/direct_allocator.h"
#include "core/networks/kernels.h"
#include "core/networks/optimiser.h"

#include <algorithm>

namespace astarscope {
namespace {

/// The costs, the gradients by the parameters and by the input, and the parameters and statistics afterwards.
using StepResult = std::array<std::vector<float>, 5>;

StepResult takeStep(Device& device, const Model& model, std::unique_ptr<NetworkKernels> kernels)
{
    const HostBatch batch = sampleBatch(MapKind::Blocks, {11, 7}, 2, 0, 1);
    DirectAllocator allocator(device);
    const auto passable = toDevice(device, allocator, batch.passable, Owner::Maps);
    const auto byCost = toDevice(device, allocator, batch.upstream, Owner::Maps);
    const Buffer<float> byParameters(allocator, model.parameters.size(), Owner::Parameters);
    const Buffer<float> byInput(allocator, inputChannels * passable.size(), Owner::Activations);

    Encoder encoder(device, allocator, model, std::move(kernels));
    Optimiser optimiser(encoder, OptimiserKind::Adam, 1e-4);
    EncoderPass pass = encoder.forward({batch.size, batch.endpoints, passable.data()}, EncoderMode::Training);
    encoder.backward(pass, byCost.data(), byParameters.data(), byInput.data());
    encoder.updateStatistics(pass);
    optimiser.add(byParameters.data(), 1);
    optimiser.step();
    const Model stepped = encoder.model();
    return {toHost(device, pass.costs(), passable.size()), toHost(device, byParameters),
            toHost(device, byInput), stepped.parameters, stepped.statistics};
}

} // namespace

CheckResult checkTrainingStep(Device& device, const Model& model)
{
    const StepResult expected = takeStep(*openCpu(), model, makePlainNetworkKernels());
    const StepResult actual = takeStep(device, model, makeNetworkKernels(device));
    double worst = 0;
    for (std::size_t part = 0; part < expected.size(); ++part) {
        const double error = relativeError(actual[part], expected[part]);
        worst = std::isnan(error) ? INFINITY : std::max(worst, error);
    }
    return {concat("a training step of ", nameOf(model.kind())), worst <= 1e-3,
            concat("error ", worst, " against plain convolutions")};
}

} // namespace astarscope
