#include "app/common_steps.h"
#include "app/interrupt.h"
#include "app/progress_bar.h"
#include "core/base/text.h"
#include "core/formats/datasets/problem_archive.h"
#include "core/formats/datasets/scenario_data.h"
#include "core/formats/io/input_file.h"
#include "core/runs/comparison_report.h"
#include "core/search/search_settings.h"
#include "core/storage/output_file.h"

#include <fstream>
#include <iostream>

namespace astarscope::app {
namespace {

Dataset loadProblems(const EvalArguments& arguments, const ComparisonJob& job)
{
    if (!isScenario(arguments.data)) {
        if (arguments.map)
            throw InputError("--map is for a MovingAI scenario, whose name ends in .scen");
        const Model* const first = job.models.empty() ? nullptr : job.models.front().model.get();
        return loadDataset(arguments.data, job.search.moves, suiting(first, arguments.mapOptions));
    }
    if (arguments.mapOptions != MapOptions())
        throw InputError(
            "the rows of a scenario fit only their map as it is, so it takes no option for reading maps");
    Dataset data = readScenarioData(arguments.data, arguments.map);
    warn(data.warnings);
    return data;
}

ComparisonJob readJob(const EvalArguments& arguments)
{
    if (!arguments.names.empty() && arguments.names.size() != arguments.models.size())
        throw InputError("give --name once for each --model, or not at all");
    ComparisonJob job{
        .search = searchSettings().with(arguments.search,
                                        {.moves = isScenario(arguments.data) ? Moves::Octile : Moves::Moore}),
        .weightedRatios = arguments.weightedRatios,
        .searchOn = arguments.device.searchOn,
        .isRatioChosen = arguments.search.contains("g-ratio")};
    if (std::ranges::count(job.weightedRatios, 0) == 0)
        job.weightedRatios.push_back(0);
    for (std::size_t index = 0; index < arguments.models.size(); ++index) {
        const std::string& path = arguments.models[index];
        job.models.push_back({arguments.names.empty() ? nameForModel(path) : arguments.names[index],
                              loadModel(path, job.search.moves)});
    }
    job.examples = std::make_shared<std::vector<Example>>(
        examplesOf(loadProblems(arguments, job), arguments.split, arguments.limit));
    return job;
}

/// Rows replace only rows, and so never a data set's problems.csv.
void checkRowsFile(const std::string& path)
{
    checkOnlyItsKindIsReplaced(path, ".csv");
    std::string header;
    if (std::getline(std::ifstream(path), header) && !header.starts_with("problem,map,"))
        throw InputError(
            concat(path, " holds something other than the rows of an eval, and will not be replaced"));
}

/// Problems replace only problems, and so never the data that they were drawn from.
void checkProblemsFile(const std::string& path)
{
    checkOnlyItsKindIsReplaced(path, ".npz");
    if (isFile(path) && !holdsProblems(path))
        throw InputError(
            concat(path, " holds something other than the problems of an eval, and will not be replaced"));
}

std::string report(const Comparison& comparison, const EvalArguments& arguments, const ChosenDevice& chosen)
{
    if (arguments.json) {
        JsonObject json = toJson(comparison);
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
                  counted(comparison.plain().scores.medianSteps, "step"), " on these problems.\n");
}

} // namespace

ExitCode evaluate(const EvalArguments& arguments)
{
    const ComparisonJob job = readJob(arguments);
    std::optional<OutputFile> rows;
    if (arguments.rows) {
        checkRowsFile(*arguments.rows);
        rows.emplace(*arguments.rows);
    }
    std::optional<OutputFile> problems;
    if (arguments.problems) {
        checkProblemsFile(*arguments.problems);
        problems.emplace(*arguments.problems);
    }
    const ChosenDevice chosen = chooseDevice(arguments.device.name);
    CachingAllocator allocator(*chosen.device, budgetOf(arguments.device, *chosen.device));
    ProgressBar bar;
    const std::optional<Comparison> comparison = runComparison(
        job, *chosen.device, allocator, stopOnInterrupt(), [&](double share) { bar.show("Scoring", share); });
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

} // namespace astarscope::app
