#include "app/cli/common_steps.h"
#include "app/cli/search_report.h"
#include "app/cli/typed_endpoints.h"
#include "core/base/text.h"
#include "core/formats/arrays/cell_values.h"
#include "core/formats/arrays/npz.h"
#include "core/formats/datasets/picture_problems.h"
#include "core/formats/model_file.h"
#include "core/formats/path_csv.h"
#include "core/jobs/encoder_forecast.h"
#include "core/jobs/steered_search.h"
#include "core/maps/demonstration.h"
#include "core/maps/shortest_path.h"
#include "core/records/run_lines.h"
#include "core/records/run_writer.h"
#include "core/search/search_settings.h"
#include "core/storage/input_file.h"
#include "core/storage/output_file.h"

#include <iostream>

namespace astarscope::app {
namespace {

struct SearchArguments {
    std::string map;
    MapOptions mapOptions;
    TypedEndpoints ends;
    SettingValues settings;
    std::optional<std::string> cost;
    std::optional<std::string> heuristic;
    std::optional<std::string> model;
    bool backward = false;
    std::optional<std::string> upstream;
    DeviceArguments device;
    std::optional<std::string> run;
    std::optional<std::string> out;
    std::optional<std::string> path;
    bool force = false;
    bool forecastOnly = false;
    bool json = false;

    void declare(Options& options)
    {
        declareMap(options, map, mapOptions);
        options.text("--start", "X,Y", ends.start,
                     "Column and row (default: top left of the largest free region)");
        options.text("--goal", "X,Y", ends.goal, "(default: bottom right of that region)");
        options.flag("--metres,--meters", ends.areInMetres,
                     "The start and goal are positions in a ROS map's frame");
        options.settings(searchSettings().settings(), settings);
        options.text("--cost", "FILE", cost,
                     "A cost for each cell, in an array, a grid of numbers or a grey image (default: all 1)");
        options.text("--heuristic", "FILE.npy", heuristic,
                     "Each cell's estimated distance to the goal (default: as on open ground)");
        options.text("--model", "FILE", model,
                     "Take the costs from this encoder, or the heuristic from this guide");
        options.forbidTogether("--model", "--cost");
        options.flag(
            "--backward", backward,
            "Find the gradient of the L1 loss against a shortest path, or a picture's demonstration");
        options.text("--upstream", "FILE.npy", upstream,
                     "Find the gradient from this derivative by the history");
        options.forbidTogether("--upstream", "--backward");
        device.declare(options);
        options.text("--run", "FILE.jsonl", run, "Record the run, for the window and for export");
        options.text("--out", "FILE.npz", out, "Save order, history, path, cost and grad");
        options.text("--path", "FILE.csv", path, "Save the path, in cells and for a ROS map in metres");
        options.force(force);
        options.flag("--forecast", forecastOnly, "Only project the memory; do not search");
        for (const char* output : {"--run", "--out", "--path"})
            options.forbidTogether("--forecast", output);
    }
};

namespace fs = std::filesystem;

/// Refuses to write a result over an input, or two results to one file.
void checkPathsDiffer(const SearchArguments& arguments)
{
    std::vector<fs::path> taken;
    const auto resolved = [](const std::string& path) {
        std::error_code ignored;
        return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    };
    for (const auto& input : {std::optional(arguments.map), arguments.cost, arguments.heuristic,
                              arguments.model, arguments.upstream}) {
        if (input)
            taken.push_back(resolved(*input));
    }
    for (const auto& output : {arguments.run, arguments.out, arguments.path}) {
        if (!output)
            continue;
        if (std::ranges::find(taken, resolved(*output)) != taken.end())
            throw InputError(concat("writing ", *output, " would replace another file of this search"));
        taken.push_back(resolved(*output));
    }
}

bool holdsSearchArrays(const fs::path& path)
{
    std::vector<std::string> names = arrayNamesIn(path);
    std::erase(names, "grad");
    std::erase(names, "heuristic");
    return std::ranges::is_permutation(names, std::array<std::string, 4>{"order", "history", "path", "cost"});
}

void checkOutputsMayReplace(const SearchArguments& arguments)
{
    if (const auto& path = arguments.out)
        checkReplaceable(*path, "the arrays of a search", [&] { return holdsSearchArrays(*path); });
    if (const auto& path = arguments.path)
        checkReplaceable(*path, "a path", [&] { return holdsPath(*path); });
    if (const auto& path = arguments.run)
        checkReplaceable(*path, "the run of a search",
                         [&] { return startsAsRun(*path) && !progressOf(*path).isTraining; });
}

SearchJob readJob(const SearchArguments& arguments, MapReading reading, std::shared_ptr<const Model> model)
{
    SearchJob job{.model = std::move(model)};
    SearchStart& search = job.search;
    search.options = searchOptionsFor(arguments.settings, reading.map, job.model.get());
    if (const auto warning = job.model ? warningOnMoves(*job.model, search.options.moves) : std::nullopt)
        warn({*warning}, *arguments.model);
    search.mapName = fs::path(arguments.map).filename().string();
    search.endpoints = arguments.ends.on(reading, arguments.map);
    search.map = std::move(reading.map);
    if (!flawOfDemonstration(reading.demonstration, search.map.size, search.endpoints, Moves::Moore))
        search.demonstration = std::move(reading.demonstration);

    if (arguments.cost && arguments.mapOptions.gradedCost)
        throw InputError("--cost and --graded-cost both say what the cells cost; give one of them");
    if (arguments.cost)
        search.map.costs = readCostMap(*arguments.cost, search.map);
    search.cost = search.map.costs;

    if (arguments.heuristic && job.model && plannerTypeOf(job)->gives == PlannerType::Gives::Heuristic)
        throw InputError("--heuristic and a guide each give the heuristic; choose one");
    if (arguments.heuristic)
        search.heuristic = readHeuristicMap(*arguments.heuristic, search.map);
    if (arguments.upstream)
        job.upstream = readUpstreamGradient(*arguments.upstream, search.map.size);
    search.loss = arguments.upstream ? Loss::Upstream : arguments.backward ? Loss::L1 : Loss::None;
    checkSearchJob(job);
    return job;
}

NpzArrays arraysOf(const SearchStart& search, const SearchResult& result)
{
    const Shape grid{search.map.size.height, search.map.size.width};
    NpzArrays arrays{
        {"order", NpyArray({result.trace.steps()}, result.trace.order)},
        {"history", NpyArray(grid, result.history)},
        {"path", NpyArray(grid, result.pathMask)},
        {"cost",
         NpyArray(grid, search.cost.empty() ? std::vector(search.map.cells.size(), 1.0F) : search.cost)},
    };
    if (!search.heuristic.empty())
        arrays.emplace("heuristic", NpyArray(grid, search.heuristic));
    if (!result.gradient.empty())
        arrays.emplace("grad", NpyArray(grid, result.gradient));
    return arrays;
}

ExitCode search(const SearchArguments& arguments)
{
    checkPathsDiffer(arguments);
    if (!arguments.force)
        checkOutputsMayReplace(arguments);
    const auto model = arguments.model ? std::make_shared<const Model>(readModel(*arguments.model)) : nullptr;
    MapReading reading = readMapOrStatedProblem(arguments.map, readingFor(model.get(), arguments.mapOptions));
    warn(reading.warnings, arguments.map);
    const std::optional<WorldFrame> frame = reading.frame;
    SearchJob job = readJob(arguments, std::move(reading), model);
    OpenDevice chosen(arguments.device);
    Device& device = *chosen.device;
    const std::int64_t budget = chosen.allocator.budget();

    SearchReport report{job, frame, chosen, budget, forecast(job, device, budget)};
    if (arguments.forecastOnly) {
        std::cout << (arguments.json ? report.json() : report.text());
        return ExitCode::Done;
    }

    // All are opened first, so that a bad path is known before the work is done.
    std::optional<OutputFile> arraysFile;
    std::optional<OutputFile> pathFile;
    std::optional<RunWriter> runFile;
    RecordSink sink;
    if (arguments.out)
        arraysFile.emplace(*arguments.out);
    if (arguments.path)
        pathFile.emplace(*arguments.path);
    if (arguments.run)
        sink = [writer = &runFile.emplace(*arguments.run, 0, arguments.force)](
                   const std::vector<Record>& records) { writer->append(records); };

    const std::stop_token stop = stopOnInterrupt();
    const SearchResult result = runSearchJob(job, device, chosen.allocator, sink, stop);
    job.search = result.search;
    if (arraysFile && result.outcome == Outcome::Done) {
        arraysFile->write(encodeNpz(arraysOf(job.search, result)));
        arraysFile->commit();
    } else if (arraysFile) {
        warn({concat("the search did not end, so ", *arguments.out, " was not written")});
    }
    if (pathFile && !result.path.empty()) {
        pathFile->write(encodePathCsv(result.path, frame));
        pathFile->commit();
    } else if (pathFile) {
        warn({concat("no path was found, so ", *arguments.path, " was not written")});
    }
    report.result = &result;
    if (const SearchStart& search = job.search; !search.cost.empty() && !result.path.empty())
        report.cheapestCost =
            cheapestCost(search.map, search.endpoints, search.cost, search.options.moves, stop);
    std::cout << (arguments.json ? report.json() : report.text()) << std::flush;
    if (result.oom) {
        std::cerr << "astarscope: " << result.oom->message << '\n' << result.oom->remedy << '\n';
        return ExitCode::OutOfMemory;
    }
    if (result.outcome == Outcome::Cancelled)
        return ExitCode::Interrupted;
    return result.status == SearchStatus::Found ? ExitCode::Done : ExitCode::NoPath;
}

} // namespace

Command searchCommand()
{
    return {"search", "Run one search, and its backward pass if asked", search};
}

} // namespace astarscope::app
