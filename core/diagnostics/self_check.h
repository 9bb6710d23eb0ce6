#pragma once

#include "core/diagnostics/sample_batch.h"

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

/// Small cases of the above, over both engines and every kind of move and horizon, and a training step.
std::vector<CheckResult> runSelfCheck(Device& device);

} // namespace astarscope
