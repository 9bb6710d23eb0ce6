#pragma once

#include "core/diagnostics/sample_batch.h"
#include "core/networks/model.h"

#include <string>

namespace astarscope {

struct CheckResult {
    std::string name;
    bool passed = false;
    std::string detail;
};

/// Runs a batch on `device`, and compares its steps, paths and gradient with the CPU's. The CPU itself is
/// compared with its other engine.
CheckResult checkAgainstCpu(Device& device, const HostBatch& batch, const SearchOptions& options);

/// Runs the dense engine out of a small budget, then checks that nothing is left and that the sparse fits.
CheckResult checkRecoveryFromOom(Device& device);

/// Random pictures for a model on this many cells; none if it takes maps.
std::vector<std::uint8_t> samplePictures(const Architecture& model, std::size_t cells);

/// Passes if no part is further than `tolerance` from what plain convolutions gave.
CheckResult compareParts(std::string name, std::span<const std::vector<float>> actual,
                         std::span<const std::vector<float>> expected, double tolerance);

/// Takes a model forward and backward and steps it, on `device` and with plain convolutions on the CPU, and
/// compares costs, gradients and the stepped model.
CheckResult checkTrainingStep(Device& device, const Model& model);

/// Small searches over both engines and every kind of move and horizon, the recovery, and a training step.
std::vector<CheckResult> runSelfCheck(Device& device);

} // namespace astarscope
