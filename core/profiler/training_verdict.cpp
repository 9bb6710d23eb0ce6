#include "core/profiler/training_verdict.h"

#include "core/base/text.h"
#include "core/profiler/sources/run_history.h"

namespace astarscope {

std::string describe(const EpochEnd& epoch)
{
    std::string scores;
    for (const auto& [name, value, decimals] :
         {std::tuple{"loss ", epoch.loss, 4}, std::tuple{"validation ", epoch.validationLoss, 4},
          std::tuple{"Opt ", epoch.opt, 1}, std::tuple{"Exp ", epoch.exp, 1},
          std::tuple{"Hmean ", epoch.hmean, 1}, std::tuple{"cost ratio ", epoch.costRatio, 4},
          std::tuple{"chamfer ", epoch.chamfer, 2}}) {
        if (value)
            scores += concat(scores.empty() ? "" : ", ", name, withDecimals(*value, decimals));
    }
    return concat("Epoch ", epoch.epoch, ": ", scores, scores.empty() ? "" : "; ", "peak ",
                  formatBytes(epoch.peakAllocated), ", ", formatBytes(epoch.allocated), " held at the end; ",
                  withDecimals(epoch.seconds, 1), " s");
}

std::optional<std::int64_t> retainedPerEpoch(const Run& run)
{
    return leftAfterEpochs(run).growth();
}

} // namespace astarscope
