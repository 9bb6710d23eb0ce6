#include "app/common_steps.h"
#include "app/progress_bar.h"
#include "core/base/text.h"
#include "core/formats/io/input_file.h"
#include "core/formats/scenario_file.h"
#include "core/jobs/shortest_lengths.h"
#include "core/maps/endpoints.h"
#include "core/memory/caching_allocator.h"
#include "core/runs/json_object.h"

#include <cmath>
#include <iostream>

namespace astarscope::app {
namespace {

/// Some files state only two decimals, or six digits.
constexpr double tolerance = 0.01;

struct Tally {
    std::int64_t rows = 0;
    std::int64_t optimal = 0;
    double largestError = 0;
    double seconds = 0;
    std::vector<std::string> misses;

    void add(const ScenarioRow& row, std::optional<double> length)
    {
        ++rows;
        const double error = std::abs(length.value_or(row.length) - row.length);
        largestError = std::max(largestError, error);
        if (length && error <= tolerance)
            ++optimal;
        else
            misses.push_back(
                concat("line ", row.line, " states a length of ", withDecimals(row.length, 2), ", but ",
                       length ? "the shortest is " + withDecimals(*length, 2) : "there is no path"));
    }
};

std::vector<Endpoints> checkedProblems(const ScenarioPart& part, const OccupancyMap& map,
                                       const std::string& file)
{
    std::vector<Endpoints> problems;
    for (const ScenarioRow& row : part.rows) {
        namingFile(concat(file, ": line ", row.line), [&] { checkEndpoints(map, row.endpoints); });
        problems.push_back(row.endpoints);
    }
    return problems;
}

std::string report(const Tally& tally, const ChosenDevice& chosen, const SearchSite& site, bool asJson)
{
    if (!asJson)
        return concat("Found the stated length for ", groupDigits(tally.optimal), " of ",
                      counted(tally.rows, "row"), "; the largest difference is ",
                      withDecimals(tally.largestError, 4), ".\nThe searches took ",
                      withDecimals(tally.seconds, 2), " s on ", describe(chosen),
                      describeSearching(chosen, site.device().info().id, site.reason()), ".\n");
    JsonObject json;
    json.set("rows", tally.rows);
    json.set("optimal", tally.optimal);
    json.set("largest_error", tally.largestError);
    json.set("seconds", tally.seconds);
    json.set("device", chosen.device->info().id);
    json.set("search_device", site.device().info().id);
    return json.indented() + '\n';
}

} // namespace

ExitCode solveScenario(const ScenArguments& arguments)
{
    const std::vector<ScenarioPart> parts = readScenario(arguments.scenario);
    const ChosenDevice chosen = chooseDevice(arguments.device.name);
    CachingAllocator allocator(*chosen.device, budgetOf(arguments.device, *chosen.device));
    SearchSite site(*chosen.device, allocator);

    double rowsInAll = 0;
    for (const ScenarioPart& part : parts)
        rowsInAll += static_cast<double>(part.rows.size());
    double rowsDone = 0;
    ProgressBar bar;
    const auto showProgress = [&](std::int64_t rows) {
        rowsDone += static_cast<double>(rows);
        bar.show("Solving", rowsDone / rowsInAll);
    };

    Tally tally;
    for (const ScenarioPart& part : parts) {
        const std::string file =
            arguments.map ? *arguments.map : findScenarioMap(arguments.scenario, part).string();
        const MapReading reading = readScenarioMap(file, part);
        warn(reading.warnings, file);
        const std::vector<Endpoints> problems = checkedProblems(part, reading.map, arguments.scenario);
        if (&part == parts.data()) {
            // The rows go from short paths to long ones, so those in the middle are typical.
            const std::span<const Endpoints> typical = std::span(problems).subspan(problems.size() / 2);
            site.place(arguments.device.searchOn, firstBatchOf(allocator.budget(), reading.map, typical),
                       allocator.budget());
        }

        const Stopwatch stopwatch;
        const auto lengths = shortestLengths(site, allocator.budget(), reading.map, problems, showProgress);
        tally.seconds += stopwatch.seconds();
        bar.clear();
        for (std::size_t i = 0; i < lengths.size(); ++i)
            tally.add(part.rows[i], lengths[i]);
    }
    warn(tally.misses, arguments.scenario);
    std::cout << report(tally, chosen, site, arguments.json);
    return tally.misses.empty() ? ExitCode::Done : ExitCode::NoPath;
}

} // namespace astarscope::app
