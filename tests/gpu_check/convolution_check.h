#pragma once

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/device/devices.h"
#include "core/diagnostics/direct_allocator.h"
#include "core/diagnostics/self_check.h"
#include "core/memory/buffer.h"
#include "core/memory/workspace.h"
#include "core/networks/kernels.h"

#include <algorithm>

namespace astarscope {

/// Wide enough for cuBLAS, and too large for a GPU to unfold at once.
constexpr Convolution convolutionOfTwoBands{{1, 43, 43, 512}, 64};

/// The output, and the gradients by the input and by the weights.
inline std::array<std::vector<float>, 3> convolveRandomValues(Device& device, const Convolution& convolution,
                                                              NetworkKernels& kernels)
{
    DirectAllocator allocator(device);
    Workspace workspace(allocator);
    Random random(1);
    const auto drawn = [&](std::size_t count) {
        std::vector<float> values(count);
        std::ranges::generate(values, [&] { return random.fraction() - 0.5; });
        return toDevice(device, allocator, values, Owner::Activations);
    };
    const auto input = drawn(convolution.input.values());
    const auto byOutput = drawn(convolution.output().values());
    const auto weights = drawn(convolution.weights());
    const auto output = drawn(byOutput.size());
    const auto byInput = drawn(input.size());
    const auto byWeights = drawn(weights.size());
    kernels.convolve(convolution, input.data(), weights.data(), output.data(), workspace);
    kernels.findInputGradient(convolution, byOutput.data(), weights.data(), byInput.data(), workspace);
    kernels.findWeightGradient(convolution, input.data(), byOutput.data(), byWeights.data(), workspace);
    return {toHost(device, output), toHost(device, byInput), toHost(device, byWeights)};
}

/// Compares a convolution of random values and both its gradients with the plain ones.
inline CheckResult checkConvolution(Device& device, const Convolution& convolution)
{
    return compareParts(concat(convolution.side == 1 ? "a 1x1" : "a", " convolution from ",
                               convolution.input.channels, " to ",
                               counted(convolution.outChannels, "channel")),
                        convolveRandomValues(device, convolution, *makeNetworkKernels(device)),
                        convolveRandomValues(*openCpu(), convolution, *makePlainNetworkKernels()), 1e-5);
}

} // namespace astarscope
