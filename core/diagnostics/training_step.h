#pragma once

#include "core/diagnostics/self_check.h"
#include "core/networks/kernels.h"
#include "core/networks/model.h"

namespace astarscope {

/// Random pictures for a model on this many cells; none if it takes maps.
std::vector<std::uint8_t> samplePictures(const Architecture& model, std::size_t cells);

/// Takes a model forward and backward and steps it, on `device` and with plain convolutions on the CPU, and
/// compares costs, gradients and the stepped model.
CheckResult checkTrainingStep(Device& device, const Model& model);

/// Compares a convolution of random values and both its gradients with the plain ones.
CheckResult checkConvolution(Device& device, const Convolution& convolution);

/// Wide enough for cuBLAS, and too large for a GPU to unfold at once.
constexpr Convolution convolutionOfTwoBands{{1, 43, 43, 512}, 64};

} // namespace astarscope
