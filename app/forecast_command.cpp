#include "app/common_steps.h"
#include "core/base/text.h"
#include "core/jobs/encoder_forecast.h"
#include "core/runs/json_object.h"

#include <iostream>

namespace astarscope::app {

ExitCode forecastTraining(const TrainArguments& arguments)
{
    Dataset data;
    const TrainingJob job = loadTrainingJob(arguments, data);
    checkTrainingJob(job);
    const ChosenDevice chosen = chooseDevice(arguments.device.name);
    const std::int64_t budget = budgetOf(arguments.device, *chosen.device);
    const TrainingForecast projected = forecast(job, *chosen.device, budget);
    if (!arguments.json) {
        std::cout << concat("Projected for ", describe(chosen), ":\n", summarise(projected, job, budget),
                            "\n");
        return ExitCode::Done;
    }
    JsonObject figures;
    figures.set("reserved_bytes", projected.reservedBytes);
    figures.set("peak_allocated_bytes", projected.peakAllocatedBytes);
    figures.set("bytes_per_batch", projected.bytesPerBatch);
    figures.set("chunk", projected.chunk);
    figures.set("largest_batch", projected.largestBatch);
    JsonObject json;
    json.set("encoder", job.settings.encoder);
    json.set("batch_size", job.settings.batchSize);
    json.set("device", chosen.device->info().id);
    json.set("memory", chosen.device->info().memory);
    json.set("budget_bytes", budget);
    json.set("forecast", std::move(figures));
    std::cout << json.indented() << '\n';
    return ExitCode::Done;
}

} // namespace astarscope::app
