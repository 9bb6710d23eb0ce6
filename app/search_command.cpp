#include "app/common_steps.h"
#include "app/interrupt.h"
#include "app/search_report.h"
#include "app/typed_endpoints.h"
#include "core/base/text.h"
#include "core/formats/arrays/cell_values.h"
#include "core/formats/arrays/npz.h"
#include "core/formats/io/input_file.h"
#include "core/formats/path_csv.h"
#include "core/jobs/encoder_forecast.h"
#include "core/maps/shortest_path.h"
#include "core/runs/run_writer.h"
#include "core/storage/output_file.h"
#include "core/storage/run_lines.h"

#include <iostream>

namespace astarscope::app {
namespace {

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
        if (std::find(taken.begin(), taken.end(), resolved(*output)) != taken.end())
            throw InputError(concat("writing ", *output, " would replace another file of this search"));
        taken.push_back(resolved(*output));
    }
}

SearchJob readJob(const SearchArguments& arguments, MapReading reading, std::shared_ptr<const Model> model)
{
    SearchJob job{.model = std::move(model)};
    SearchStart& search = job.search;
    search.options = arguments.options;
    search.mapName = fs::path(arguments.map).filename().string();
    search.endpoints = endpointsOf(arguments, reading);
    search.map = std::move(reading.map);

    if (arguments.cost && arguments.mapOptions.gradedCost)
        throw InputError("--cost and --graded-cost both say what the cells cost; give one of them");
    if (arguments.cost)
        search.map.costs = readCostMap(*arguments.cost, search.map);
    search.cost = search.map.costs;
    if (job.model && job.model->architecture().isExact && !arguments.isRatioChosen)
        search.options.gRatio = 1;
    if (arguments.heuristic && job.model && job.model->kind() == EncoderKind::Guide)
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

} // namespace

ExitCode search(const SearchArguments& arguments)
{
    checkPathsDiffer(arguments);
    checkOnlyItsKindIsReplaced(arguments.out.value_or(""), ".npz");
    checkOnlyItsKindIsReplaced(arguments.path.value_or(""), ".csv");
    if (arguments.run && isFile(fs::path(*arguments.run).parent_path() / "last.safetensors") &&
        progressOf(*arguments.run).lastEpoch > 0)
        throw InputError(
            concat(*arguments.run, " holds a training's epochs, so a search will not replace it"));
    const auto model = arguments.model ? loadModel(*arguments.model, arguments.options.moves) : nullptr;
    MapReading reading = readMap(arguments.map, suiting(model.get(), arguments.mapOptions));
    warn(reading.warnings, arguments.map);
    const std::optional<WorldFrame> frame = reading.frame;
    SearchJob job = readJob(arguments, std::move(reading), model);
    const ChosenDevice chosen = chooseDevice(arguments.device.name);
    Device& device = *chosen.device;
    const std::int64_t budget = budgetOf(arguments.device, device);

    // A forecast alone may well be meant for another machine.
    const std::int64_t limit = arguments.forecastOnly ? budget : std::min(budget, device.memory().available);
    SearchReport report{job, frame, chosen, budget, forecast(job, device, limit)};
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
        sink = [writer = &runFile.emplace(*arguments.run)](const std::vector<Record>& records) {
            writer->append(records);
        };

    CachingAllocator allocator(device, budget);
    const std::stop_token stop = stopOnInterrupt();
    const SearchResult result = runSearchJob(job, device, allocator, sink, stop);
    if (!result.learnedCost.empty())
        job.search.cost = result.learnedCost;
    if (!result.learnedHeuristic.empty())
        job.search.heuristic = result.learnedHeuristic;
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

} // namespace astarscope::app
