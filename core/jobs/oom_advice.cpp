#include "core/jobs/oom_advice.h"

#include "core/base/text.h"
#include "core/jobs/forecast.h"

#include <algorithm>

namespace astarscope {
namespace {

std::string remedyFor(const OomEvent& event, const JobShape& shape)
{
    const OomReport& report = event.report;
    const bool isDeviceFull = report.cause == OomCause::Device;
    const bool sparseFits = event.sparseBudget <= (isDeviceFull ? report.reserved : report.budget);
    if (shape.options.engine == Engine::Dense && sparseFits) {
        return concat("Use the sparse engine (--engine sparse): it gives the same result in about ",
                      formatBytes(event.sparseBudget), " at any number of steps.",
                      event.fittingSteps > 0
                          ? concat(" Or stop by step ", event.fittingSteps, " (--max-steps), or ",
                                   isDeviceFull ? "free memory on the device." : "raise --budget.")
                          : "");
    }
    return concat(isDeviceFull ? "Free memory on the device" : "Raise the budget (--budget)",
                  ": the sparse engine needs about ", formatBytes(event.sparseBudget), " for this map.");
}

} // namespace

OomEvent adviseOn(const OutOfMemory& error, const SearchStart& search)
{
    OomEvent event{.report = error.report(), .mapName = search.mapName, .message = error.what()};
    const JobShape shape = shapeOf(search);
    if (event.report.owner == Owner::SavedSteps && event.report.stamp.phase == Phase::Forward)
        event.fittingSteps = std::max(event.report.stamp.step - 1, 0);

    JobShape sparse = shape;
    sparse.options.engine = Engine::Sparse;
    event.sparseBudget = forecast(sparse, event.report.budget).reservedBytes;
    if (shape.options.engine == Engine::Sparse) // An unusually long open list can pass the forecast.
        event.sparseBudget = std::max(event.sparseBudget, event.report.reserved + event.report.segment);
    event.remedy = remedyFor(event, shape);
    return event;
}

} // namespace astarscope
