#include "app/cli/forecast_report.h"

#include "core/base/text.h"

namespace astarscope::app {
namespace {

JsonObject toJson(const PublishedForecast& published)
{
    JsonObject json;
    json.set("fixed_bytes", published.fixedBytes);
    json.set("bytes_per_step", published.bytesPerStep);
    json.set("peak_allocated_bytes", published.peakAllocatedBytes);
    json.set("reserved_bytes", published.reservedBytes);
    setOrNull(json, "oom_step", published.oomStep);
    json.set("largest_batch", published.largestBatch);
    return json;
}

} // namespace

JsonObject toJson(const Forecast& forecast)
{
    JsonObject json;
    json.set("steps", forecast.steps);
    json.set("reserved_bytes", forecast.reservedBytes);
    json.set("largest_batch", forecast.largestBatch);
    if (const auto& training = forecast.training) {
        json.set("peak_allocated_bytes", training->peakAllocatedBytes);
        json.set("bytes_per_batch", training->bytesPerBatch);
        json.set("chunk", training->chunk);
    } else {
        json.set("fixed_bytes", forecast.fixedBytes);
        json.set("bytes_per_step", forecast.bytesPerStep);
        json.set("published_bytes_per_step", publishedBytesPerStep(forecast.shape.size));
        json.set("most_reserved_bytes", forecast.mostReservedBytes);
        setOrNull(json, "oom_step", forecast.oomStep);
        json.set("encoder_bytes", forecast.shape.encoderBytes);
    }
    setOrNull(json, "published",
              forecast.published ? std::optional(toJson(*forecast.published)) : std::nullopt);
    return json;
}

std::string describe(const Forecast& forecast)
{
    std::vector<std::string> lines{summarise(forecast)};
    if (!forecast.training)
        lines.push_back(concat("One map then needs a budget of ", formatBytes(forecast.reservedBytes), "."));
    if (forecast.shape.encoderBytes > 0)
        lines.push_back(concat("Training this model on such maps fits ",
                               counted(forecast.largestBatch, "map"), " at a time."));
    if (forecast.mostReservedBytes > forecast.reservedBytes)
        lines.push_back(concat("Costs that keep most cells open could raise that need to ",
                               formatBytes(forecast.mostReservedBytes), "."));
    if (forecast.published)
        lines.push_back(summarisePublished(forecast));
    return joined(lines, "\n") + '\n';
}

} // namespace astarscope::app
