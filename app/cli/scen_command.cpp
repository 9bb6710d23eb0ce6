#include "app/cli/common_steps.h"
#include "app/cli/progress_bar.h"
#include "core/base/text.h"
#include "core/formats/datasets/scenario_data.h"
#include "core/formats/model_file.h"
#include "core/jobs/shortest_lengths.h"
#include "core/memory/caching_allocator.h"
#include "core/planners/planner_type.h"
#include "core/planners/solving/solver.h"
#include "core/records/json_object.h"

#include <cmath>
#include <iostream>

namespace astarscope::app {
namespace {

struct ScenArguments {
    std::string scenario;
    std::optional<std::string> map;
    std::optional<std::string> model;
    DeviceArguments device;
    bool json = false;

    void declare(Options& options)
    {
        options.text("FILE", "PATH", scenario, "A MovingAI .scen file");
        options.text("--map", "MAP", map, "The map for every row (default: the one that each names)");
        options.text("--model", "FILE", model, "Search with this encoder or guide");
        device.declareForBatches(options);
    }
};

/// Some files state only two decimals, or six digits.
constexpr double tolerance = 0.01;

struct Tally {
    std::int64_t rows = 0;
    std::int64_t optimal = 0;
    double largestError = 0;
    double seconds = 0;
    std::vector<std::string> misses;

    // With a model, whose paths need not be the shortest.
    bool isLearned = false;
    std::int64_t steps = 0;
    std::int64_t coarseNodes = 0;
    double lengthRatios = 0;

    double meanOf(double sum) const { return sum / static_cast<double>(rows); }

    void add(const ScenarioRow& row, std::optional<double> length)
    {
        ++rows;
        const double error = std::abs(length.value_or(row.length) - row.length);
        largestError = std::max(largestError, error);
        lengthRatios += length && row.length > 0 ? *length / row.length : 1;
        if (length && error <= tolerance)
            ++optimal;
        else if (!isLearned || length < row.length)
            misses.push_back(
                concat("line ", row.line, " states a length of ", withDecimals(row.length, 2), ", but ",
                       length ? (isLearned ? "one path has " : "the shortest is ") + withDecimals(*length, 2)
                              : "there is no path"));
    }
};

std::vector<std::optional<double>> learnedLengths(const Encoder& encoder, double gRatio,
                                                  const SearchSite& site,
                                                  const std::vector<Example>& examples, Tally& tally,
                                                  const std::function<void(double)>& showShare)
{
    constexpr std::size_t chunk = 16;
    std::vector<Task> tasks(examples.size());
    std::ranges::transform(examples, tasks.begin(), [](const Example& example) {
        return Task{&example, {example.start.value(), example.goal}};
    });
    const auto goesOn = [&](double share) {
        showShare(share);
        return true;
    };
    std::vector<std::optional<double>> lengths;
    for (const Answer& answer :
         Solver(site, Moves::Octile, Splitter(chunk)).solve(tasks, plannerOf(encoder, gRatio), goesOn)) {
        lengths.push_back(std::isinf(answer.length) ? std::nullopt : std::optional(answer.length));
        tally.steps += answer.steps;
        tally.coarseNodes += answer.coarseNodes;
    }
    return lengths;
}

std::string describeModel(const Tally& tally)
{
    if (!tally.isLearned)
        return {};
    return concat("The model's paths are ", withDecimals(100 * (tally.meanOf(tally.lengthRatios) - 1), 2),
                  "% longer on average, for ", counted(tally.steps, "step"), " and ",
                  counted(tally.coarseNodes, "coarse node"), " in all.\n");
}

std::string report(const Tally& tally, const ChosenDevice& chosen, const SearchSite& site, bool asJson)
{
    if (!asJson)
        return concat("Found the stated length for ", groupDigits(tally.optimal), " of ",
                      counted(tally.rows, "row"), "; the largest difference is ",
                      withDecimals(tally.largestError, 4), ".\n", describeModel(tally), "The searches took ",
                      withDecimals(tally.seconds, 2), " s on ", describe(chosen),
                      describeSearching(chosen, site.device().info().id, site.reason()), ".\n");
    JsonObject json;
    json.set("rows", tally.rows);
    json.set("optimal", tally.optimal);
    json.set("largest_error", tally.largestError);
    if (tally.isLearned) {
        json.set("length_ratio", tally.meanOf(tally.lengthRatios));
        json.set("steps", tally.meanOf(static_cast<double>(tally.steps)));
        json.set("coarse_nodes", tally.meanOf(static_cast<double>(tally.coarseNodes)));
    }
    json.set("seconds", tally.seconds);
    json.set("device", chosen.device->info().id);
    json.set("search_device", site.device().info().id);
    return json.indented() + '\n';
}

ExitCode solveScenario(const ScenArguments& arguments)
{
    const std::vector<ScenarioPart> parts = readScenario(arguments.scenario);
    OpenDevice chosen(arguments.device);
    SearchSite site(*chosen.device, chosen.allocator);
    std::optional<Encoder> encoder;
    const auto model = arguments.model ? std::optional(readModel(*arguments.model)) : std::nullopt;
    if (model) {
        encoder.emplace(*chosen.device, chosen.allocator, *model);
        if (const auto warning = warningOnMoves(*model, Moves::Octile))
            warn({*warning}, *arguments.model);
    }

    double rowsInAll = 0;
    for (const ScenarioPart& part : parts)
        rowsInAll += static_cast<double>(part.rows.size());
    double rowsDone = 0;
    ProgressBar bar;
    const auto showProgress = [&](std::int64_t rows) {
        rowsDone += static_cast<double>(rows);
        bar.show("Solving", rowsDone / rowsInAll);
    };

    Tally tally{.isLearned = encoder.has_value()};
    for (const ScenarioPart& part : parts) {
        std::vector<std::string> warnings;
        const std::vector<Example> examples =
            readScenarioPart(arguments.scenario, part, arguments.map, warnings);
        warn(warnings);
        const OccupancyMap& map = examples.front().grid();
        std::vector<Endpoints> problems(part.rows.size());
        std::ranges::transform(part.rows, problems.begin(), &ScenarioRow::endpoints);
        if (&part == parts.data()) {
            // The rows go from short paths to long ones, so those in the middle are typical.
            const std::span<const Endpoints> typical = std::span(problems).subspan(problems.size() / 2);
            site.place(arguments.device.searchOn, firstBatchOf(chosen.allocator.budget(), map, typical),
                       chosen.allocator.budget());
        }

        const Stopwatch stopwatch;
        const auto showShare = [&](double share) {
            bar.show("Solving",
                     (static_cast<double>(tally.rows) + share * static_cast<double>(problems.size())) /
                         rowsInAll);
        };
        const auto lengths =
            encoder ? learnedLengths(*encoder, model->gRatio(), site, examples, tally, showShare)
                    : shortestLengths(site, chosen.allocator.budget(), map, problems, showProgress);
        tally.seconds += stopwatch.seconds();
        bar.clear();
        for (std::size_t i = 0; i < lengths.size(); ++i)
            tally.add(part.rows[i], lengths[i]);
    }
    warn(tally.misses, arguments.scenario);
    std::cout << report(tally, chosen, site, arguments.json);
    return tally.misses.empty() ? ExitCode::Done : ExitCode::NoPath;
}

} // namespace

Command scenCommand()
{
    return {"scen", "Solve a MovingAI scenario, and check its lengths", solveScenario};
}

} // namespace astarscope::app
