#pragma once

#include "core/diagnostics/self_check.h"
#include "core/networks/model.h"

namespace astarscope {

/// Takes a model forward and backward and steps it, on `device` and with plain convolutions on the CPU, and
/// compares costs, gradients and the stepped model.
CheckResult checkTrainingStep(Device& device, const Model& model);

} // namespace astarscope
