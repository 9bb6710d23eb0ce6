#include "app/cli/common_steps.h"
#include "app/cli/progress_bar.h"
#include "core/base/text.h"
#include "core/formats/datasets/problem_archive.h"
#include "core/formats/datasets/scenario_data.h"
#include "core/formats/model_file.h"
#include "core/jobs/comparison_job.h"
#include "core/maps/split.h"
#include "core/planners/comparison/comparison_report.h"
#include "core/search/search_settings.h"
#include "core/storage/input_file.h"
#include "core/storage/output_file.h"

#include <iostream>

namespace astarscope::app {
namespace {

struct EvalArguments {
    std::string data;
    MapOptions mapOptions;
    std::optional<std::string> map;
    std::vector<std::string> models;
    std::vector<std::string> names;
    Split split = Split::Test;
    std::optional<int> limit;
    SettingValues search;
    std::vector<double> weightedRatios;
    std::optional<std::string> rows;
    std::optional<std::string> problems;
    TableFormat format = TableFormat::Text;
    DeviceArguments device;
    bool force = false;
    bool json = false;

    void declare(Options& options)
    {
        declareData(options, data, mapOptions,
                    "A folder of maps, a NumPy stack, a planning-datasets .npz, or a MovingAI .scen");
        options.text("--map", "MAP", map,
                     "The map for every row of a scenario (default: the one that each names)");
        options.texts("--model", "FILE", models,
                      "A .safetensors file or a PyTorch checkpoint; give any number");
        options.texts("--name", "TEXT", names, "What a model is called; give it once for each");
        options.choice("--split", split, "Which of the maps to score (default: test)");
        options.integer("--limit", limit, 1, 1'000'000,
                        "The most rows of a scenario or a problems.csv to take on one map");
        options.settings(searchSettings().settings(), search, {"moves", "g-ratio"});
        options.addEach(
            "--weighted", "R", Options::Commas::Separate,
            "The g-ratios of the weighted A* to compare with (default: 0.48,0.45,0.4,0.3,0.2,0.1)",
            [this](const std::string& text) {
                weightedRatios.push_back(Options::realIn("--weighted", text));
            });
        options.text("--rows", "FILE.csv", rows, "Save a row for each problem and planner");
        options.text("--problems", "FILE.npz", problems, "Save the problems, to score a planner in Python");
        options.force(force);
        options.choice("--format", format, "Of the tables (default: text)");
        device.declareForBatches(options);
    }
};

Dataset readProblems(const EvalArguments& arguments, Models models)
{
    const std::optional<Moves> moves = chosenMoves(arguments.search);
    if (!isScenario(arguments.data)) {
        if (arguments.map)
            throw InputError("--map is for a MovingAI scenario, whose name ends in .scen");
        return readDataset(arguments.data, moves, arguments.mapOptions, models);
    }
    if (arguments.mapOptions != MapOptions())
        throw InputError(
            "the rows of a scenario fit only their map as it is, so it takes no option for reading maps");
    return readScenarioData(arguments.data, moves, models, arguments.map);
}

ComparisonJob readJob(const EvalArguments& arguments)
{
    if (!arguments.names.empty() && arguments.names.size() != arguments.models.size())
        throw InputError("give --name once for each --model, or not at all");
    ComparisonJob job{.searchOn = arguments.device.searchOn};
    if (arguments.search.contains("g-ratio"))
        job.gRatio = searchSettings().with(arguments.search).gRatio;
    if (!arguments.weightedRatios.empty())
        job.weightedRatios = arguments.weightedRatios;
    if (std::ranges::count(job.weightedRatios, 0) == 0)
        job.weightedRatios.push_back(0);
    for (std::size_t index = 0; index < arguments.models.size(); ++index) {
        const std::string& path = arguments.models[index];
        job.models.push_back({arguments.names.empty() ? nameForModel(path) : arguments.names[index],
                              std::make_shared<const Model>(readModel(path))});
    }
    Dataset data = readProblems(arguments, job.modelPointers());
    warnOf(data);
    warn(job.takeData(std::move(data), arguments.split, arguments.limit));
    return job;
}

std::string report(const Comparison& comparison, const EvalArguments& arguments, const ChosenDevice& chosen)
{
    if (arguments.json) {
        JsonObject json = arguments.weightedRatios.empty()
                              ? toJson(comparison)
                              : toJson(comparison, arguments.weightedRatios.front());
        json.set("split", arguments.split);
        json.set("device", chosen.device->info().id);
        return json.indented() + '\n';
    }
    std::string tables = concat(written(tableOf(comparison), arguments.format), "\n",
                                written(differencesOf(comparison), arguments.format));
    if (arguments.format != TableFormat::Text)
        return tables;
    const std::array<std::string_view, 4> maps{"test map", "validation map", "training map", "map"};
    return concat("Means over ",
                  counted(std::ssize(comparison.tasks), maps.at(static_cast<std::size_t>(arguments.split))),
                  " (", counted(comparison.problems(), "problem"), ", ", nameOf(comparison.moves),
                  " moves) with paired 95% intervals, on ", describe(chosen),
                  describeSearching(chosen, comparison.searchDevice, comparison.searchReason), ":\n\n",
                  tables, "\nPlain A* takes a median of ",
                  counted(medianStepsOf(comparison.plain().answers), "step"), " on these problems.\n");
}

ExitCode evaluate(const EvalArguments& arguments)
{
    if (arguments.rows && !arguments.force)
        checkRowsMayReplace(*arguments.rows);
    if (const auto& path = arguments.problems; path && !arguments.force)
        checkReplaceable(*path, "the problems of an eval", [&] { return holdsProblems(*path); });
    const ComparisonJob job = readJob(arguments);
    std::optional<OutputFile> rows;
    if (arguments.rows)
        rows.emplace(*arguments.rows);
    std::optional<OutputFile> problems;
    if (arguments.problems)
        problems.emplace(*arguments.problems);
    OpenDevice chosen(arguments.device);
    ProgressBar bar;
    const std::optional<Comparison> comparison =
        runComparison(job, *chosen.device, chosen.allocator, stopOnInterrupt(),
                      [&](double share) { bar.show("Scoring", share); });
    bar.clear();
    if (!comparison)
        return ExitCode::Interrupted;
    std::cout << report(*comparison, arguments, chosen) << std::flush;
    if (rows) {
        rows->write(rowsOf(*comparison));
        rows->commit();
    }
    if (problems) {
        problems->write(encodeProblems(comparison->tasks, comparison->moves));
        problems->commit();
    }
    return ExitCode::Done;
}

} // namespace

Command evalCommand()
{
    return {"eval", "Compare models with plain and weighted A*", evaluate};
}

} // namespace astarscope::app
