#include "app/cli/search_report.h"

#include "app/cli/forecast_report.h"
#include "core/base/text.h"
#include "core/maps/shortest_path.h"
#include "core/records/json_object.h"
#include "core/records/record_json.h"

namespace astarscope::app {
namespace {

std::string_view statusOf(const SearchResult& result)
{
    return result.outcome == Outcome::Done ? nameOf(result.status) : nameOf(result.outcome);
}

std::int64_t movesOf(const SearchResult& result)
{
    return result.path.empty() ? 0 : std::ssize(result.path) - 1;
}

std::optional<double> costOf(const SearchResult& result, const SearchStart& search)
{
    if (result.path.empty())
        return std::nullopt;
    return pathCost(result.path, search.map.size, search.cost, search.options.moves);
}

std::string describeOutcome(const SearchResult& result, const Endpoints& ends)
{
    const std::string steps = counted(result.trace.steps(), "step");
    if (result.outcome != Outcome::Done)
        return concat(result.oom ? "Out of memory" : "Stopped", " after ", steps, ".");
    if (result.status == SearchStatus::Found) {
        return concat("Found a path from ", ends.start, " to ", ends.goal, " in ", steps, ": ",
                      counted(movesOf(result), "move"), ", length ", withDecimals(pathLength(result.path), 2),
                      ".");
    }
    if (result.status == SearchStatus::NoPath)
        return concat("There is no path from ", ends.start, " to ", ends.goal, "; the search took ", steps,
                      ".");
    return concat("Reached the limit of ", steps, " before the goal.");
}

std::string describeInMetres(const std::vector<Point>& path, const WorldFrame& frame)
{
    const auto positionOf = [&](Point cell) {
        const Metres centre = frame.centreOf(cell);
        return concat(withDecimals(centre.x, 3), ",", withDecimals(centre.y, 3), " m");
    };
    return concat("That is ", withDecimals(frame.lengthOf(path), 2), " m, from ", positionOf(path.front()),
                  " to ", positionOf(path.back()), ".\n");
}

} // namespace

std::string SearchReport::json() const
{
    const DeviceInfo& info = device.device->info();
    const Endpoints& ends = job.search.endpoints;
    JsonObject json;
    if (result) {
        json.set("status", statusOf(*result));
        json.set("steps", result->trace.steps());
        json.set("coarse_nodes", std::ssize(job.search.coarseCells));
        json.set("path_moves", movesOf(*result));
        json.set("path_length", pathLength(result->path));
        setOrNull(json, "path_cost", costOf(*result, job.search));
        setOrNull(json, "cheapest_cost", cheapestCost);
        if (frame)
            json.set("path_length_m", frame->lengthOf(result->path));
        setOrNull(json, "loss", result->loss);
        json.set("seconds", result->seconds);
    }
    json.set("start", std::array{ends.start.x, ends.start.y});
    json.set("goal", std::array{ends.goal.x, ends.goal.y});
    if (frame) {
        for (const auto& [key, centre] : {std::pair{"start_m", frame->centreOf(ends.start)},
                                          std::pair{"goal_m", frame->centreOf(ends.goal)}})
            json.set(key, std::array{centre.x, centre.y});
    }
    json.set("engine", job.search.options.engine);
    json.set("device", info.id);
    json.set("device_name", info.name);
    json.set("device_reason", device.reason);
    json.set("memory", info.memory);
    json.set("budget_bytes", budget);
    json.set("forecast", toJson(forecast));
    if (result) {
        setOrNull(json, "oom", result->oom ? std::optional(astarscope::toJson(*result->oom)) : std::nullopt);
        JsonObject stats;
        for (const auto& [key, value] : result->memory.flat())
            stats.set(key, value);
        json.set("memory_stats", std::move(stats));
    }
    return json.indented() + '\n';
}

std::string SearchReport::text() const
{
    const DeviceInfo& info = device.device->info();
    if (!result)
        return concat("Projected, if the search takes ", counted(forecast.steps, "step"),
                      ", the most that it can:\n", describe(forecast));
    std::string text = describeOutcome(*result, job.search.endpoints) + '\n';
    if (!job.search.coarseCells.empty())
        text += concat("Before that, the guide settled ",
                       counted(std::ssize(job.search.coarseCells), "coarse node"), ".\n");
    if (frame && !result->path.empty())
        text += describeInMetres(result->path, *frame);
    if (const auto cost = costOf(*result, job.search))
        text += concat("The path costs ", *cost,
                       cheapestCost ? concat(", and the cheapest one ", *cheapestCost) : "", ".\n");
    if (!result->gradient.empty())
        text += concat("Computed the gradient",
                       result->loss ? concat("; the L1 loss is ", *result->loss) : "", ".\n");
    return concat(text, "The ", nameOf(job.search.options.engine), " engine took ",
                  withDecimals(result->seconds * 1000, 1), " ms on ", describe(device), ".\nPeak ",
                  nameOf(info.memory), ": ", formatBytes(result->memory.allocatedBytes.all.peak),
                  " allocated, ", formatBytes(result->memory.reservedBytes.all.peak),
                  " reserved, of a budget of ", formatBytes(budget), ".\n");
}

} // namespace astarscope::app
