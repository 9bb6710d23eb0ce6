#include "app/command_line.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/maps/reading_settings.h"
#include "core/search/search_settings.h"
#include "core/training/training_settings.h"

#include <CLI/CLI.hpp>

namespace astarscope::app {
namespace {

/// Sets `value`, an enum or an optional one, from one of the enum's names.
template <class Target>
CLI::Option* addChoice(CLI::App& command, const std::string& name, Target& value, const std::string& help)
{
    using Enum = typename decltype(std::optional(value))::value_type;
    const auto names = enumNames(Enum{});
    const auto set = [&value](const std::string& text) { value = enumNamed<Enum>(text).value_or(Enum{}); };
    return command.add_option_function<std::string>(name, set, help)
        ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())))
        ->type_name("NAME");
}

/// Unlike CLI11's own, this reads 010 as ten, and never takes an empty value for an absent one.
template <class Integer, class Target>
CLI::Option* addInteger(CLI::App& command, const std::string& name, Target& value, Integer lowest,
                        Integer highest, const std::string& help)
{
    const auto parse = [=, &value](const std::string& text) {
        const auto number = parseInteger(text);
        if (!number || *number < lowest || *number > highest)
            throw CLI::ValidationError(name, concat("'", text, "' is not a whole number from ",
                                                    groupDigits(lowest), " to ", groupDigits(highest)));
        value = static_cast<Integer>(*number);
    };
    return command.add_option_function<std::string>(name, parse, help)->type_name("N");
}

CLI::Option* addText(CLI::App& command, const std::string& name, std::optional<std::string>& value,
                     const std::string& form, const std::string& help)
{
    return command
        .add_option_function<std::string>(
            name, [&value](const std::string& text) { value = text; }, help)
        ->type_name(form);
}

void addReal(CLI::App& command, const std::string& name, std::optional<double>& value,
             const std::string& form, const std::string& help)
{
    command
        .add_option_function<double>(
            name, [&value](double number) { value = number; }, help)
        ->type_name(form);
}

void addJsonFlag(CLI::App& command, bool& json)
{
    command.add_flag("--json", json, "Print the result as JSON");
}

/// A flag for each of the settings, or for those that are named. It passes its value to `take`.
void addSettings(CLI::App& command, const std::vector<Setting>& settings,
                 const std::function<void(const SettingValues&)>& take,
                 const std::set<std::string>& only = {})
{
    for (const Setting& setting : settings) {
        const std::string flag = "--" + setting.key;
        const auto set = [&setting, take](const std::string& text) {
            setting.check(text);
            take({{setting.key, text}});
        };
        if (!only.empty() && !only.contains(setting.key))
            continue;
        if (setting.kind == SettingKind::Switch) {
            command.add_flag_callback(
                flag, [set] { set("true"); }, setting.help);
            continue;
        }
        const std::array<std::string, 6> forms{
            "", "N", "R", "NAME:{" + joined(setting.choices, ",") + "}", "WxH", "NAME"};
        command
            .add_option_function<std::string>(
                flag, set, concat(setting.help, " (default: ", setting.automatic, setting.usual, ")"))
            ->type_name(forms.at(static_cast<std::size_t>(setting.kind)));
    }
}

template <class Owner>
void addSettings(CLI::App& command, const SettingTable<Owner>& table, Owner& owner,
                 const std::set<std::string>& only = {})
{
    addSettings(
        command, table.settings(), [&](const SettingValues& value) { owner = table.with(value, owner); },
        only);
}

void addDeviceOptions(CLI::App& command, DeviceArguments& device)
{
    command.add_option("--device", device.name, "auto, cpu, cuda or cuda:N (default: auto)")
        ->type_name("DEVICE");
    addText(command, "--budget", device.budget, "SIZE",
            "The most memory to reserve, like 512MiB (default: 80% of what is available)");
}

void addBatchDeviceOptions(CLI::App& command, DeviceArguments& device)
{
    addDeviceOptions(command, device);
    addChoice(command, "--search-on", device.searchOn,
              "Where sparse searches run beside a GPU (default: auto, by a short trial)");
}

void addOneMap(CLI::App& command, std::string& path, MapOptions& options)
{
    command.add_option("MAP", path, "An image, ROS YAML, MovingAI .map, NumPy file or grid of numbers")
        ->required();
    addSettings(command, readingSettings(), options);
    addInteger(command, "--index", options.index, 0, std::numeric_limits<std::int32_t>::max(),
               "Which map of a stack (default: 0)");
}

void addData(CLI::App& command, std::string& path, MapOptions& options)
{
    command.add_option("DATA", path, "A folder of maps, a NumPy stack, or a planning-datasets .npz")
        ->required();
    addSettings(command, readingSettings(), options);
}

void defineScen(CLI::App& command, ScenArguments& arguments)
{
    command.add_option("FILE", arguments.scenario, "A MovingAI .scen file")->required();
    addText(command, "--map", arguments.map, "MAP",
            "The map for every row (default: the one that each names)");
    addText(command, "--model", arguments.model, "FILE", "Search with this encoder or guide");
    addBatchDeviceOptions(command, arguments.device);
    addJsonFlag(command, arguments.json);
}

void defineTrain(CLI::App& command, TrainArguments& arguments)
{
    addData(command, arguments.data, arguments.mapOptions);
    command
        .add_option("--out", arguments.out, "The folder for run.jsonl, best.safetensors and last.safetensors")
        ->type_name("DIR");
    addSettings(command, trainingSettings().settings(),
                [&](const SettingValues& value) { arguments.settings.insert(value.begin(), value.end()); });
    addBatchDeviceOptions(command, arguments.device);
    addText(command, "--init", arguments.init, "FILE", "Start from this model, with its architecture");
    command.add_flag("--resume", arguments.resume, "Go on from the last checkpoint in the folder");
    command.add_flag("--forecast", arguments.forecastOnly, "Only project the memory; do not train");
    addJsonFlag(command, arguments.json);
}

void defineEval(CLI::App& command, EvalArguments& arguments)
{
    addData(command, arguments.data, arguments.mapOptions);
    command.get_option("DATA")->description(
        "A folder of maps, a NumPy stack, a planning-datasets .npz, or a MovingAI .scen");
    addText(command, "--map", arguments.map, "MAP",
            "The map for every row of a scenario (default: the one that each names)");
    command
        .add_option("--model", arguments.models,
                    "A .safetensors file or a PyTorch checkpoint; give any number")
        ->allow_extra_args(false)
        ->type_name("FILE");
    command.add_option("--name", arguments.names, "What a model is called; give it once for each")
        ->allow_extra_args(false)
        ->type_name("TEXT");
    addChoice(command, "--split", arguments.split, "Which of the maps to score (default: test)");
    addInteger(command, "--limit", arguments.limit, 1, 1'000'000,
               "The most rows of a scenario or a problems.csv to take on one map");
    addSettings(command, searchSettings().settings(),
                [&](const SettingValues& value) { arguments.search.insert(value.begin(), value.end()); },
                {"moves", "g-ratio"});
    command
        .add_option("--weighted", arguments.weightedRatios,
                    "The g-ratios of the weighted A* to compare with (default: 0.2)")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("R");
    addText(command, "--rows", arguments.rows, "FILE.csv", "Save a row for each problem and planner");
    addText(command, "--problems", arguments.problems, "FILE.npz",
            "Save the problems, to score a planner in Python");
    addChoice(command, "--format", arguments.format, "Of the tables (default: text)");
    addBatchDeviceOptions(command, arguments.device);
    addJsonFlag(command, arguments.json);
}

void defineSearch(CLI::App& command, SearchArguments& arguments)
{
    addOneMap(command, arguments.map, arguments.mapOptions);
    addText(command, "--start", arguments.start, "X,Y",
            "Column and row (default: top left of the largest free region)");
    addText(command, "--goal", arguments.goal, "X,Y", "(default: bottom right of that region)");
    command.add_flag("--metres,--meters", arguments.inMetres,
                     "The start and goal are positions in a ROS map's frame");
    addSettings(command, searchSettings(), arguments.options);
    command.get_option("--g-ratio")->each([&](const std::string& /*value*/) {
        arguments.isRatioChosen = true;
    });
    CLI::Option* const cost =
        addText(command, "--cost", arguments.cost, "FILE",
                "A cost for each cell, in an array, a grid of numbers or a grey image (default: all 1)");
    addText(command, "--heuristic", arguments.heuristic, "FILE.npy",
            "Each cell's estimated distance to the goal (default: as on open ground)");
    addText(command, "--model", arguments.model, "FILE",
            "Take the costs from this encoder, or the heuristic from this guide")
        ->excludes(cost);
    CLI::Option* const backward = command.add_flag(
        "--backward", arguments.backward, "Find the gradient of the L1 loss against a shortest path");
    addText(command, "--upstream", arguments.upstream, "FILE.npy",
            "Find the gradient from this derivative by the history")
        ->excludes(backward);
    addDeviceOptions(command, arguments.device);
    CLI::Option* const run = addText(command, "--run", arguments.run, "FILE.jsonl",
                                     "Record the run, for the window and for export");
    CLI::Option* const out =
        addText(command, "--out", arguments.out, "FILE.npz", "Save order, history, path, cost and grad");
    CLI::Option* const path = addText(command, "--path", arguments.path, "FILE.csv",
                                      "Save the path, in cells and for a ROS map in metres");
    command.add_flag("--forecast", arguments.forecastOnly, "Only project the memory; do not search")
        ->excludes(run)
        ->excludes(out)
        ->excludes(path);
    addJsonFlag(command, arguments.json);
}

void defineGenerate(CLI::App& command, GenerateArguments& arguments)
{
    const auto mapKinds = enumNames(MapKind{});
    std::vector<std::string> kinds(mapKinds.begin(), mapKinds.end());
    kinds.emplace_back("terrain");
    command
        .add_option_function<std::string>(
            "KIND", [&](const std::string& name) { arguments.kind = enumNamed<MapKind>(name); },
            "The kind of map, or terrain for pictures with demonstrated paths")
        ->check(CLI::IsMember(kinds))
        ->type_name("NAME")
        ->required();
    addInteger(command, "--tile", arguments.tile, 1, 64,
               "Pixels across a cell of terrain (default: 4, or 2 above 64x64)");
    command.add_option("--size", arguments.size, "Width by height (default: 400x200)")->type_name("WxH");
    addInteger(command, "--count", arguments.count, 1, 1'000'000, "How many (default: 1)");
    addInteger<std::int64_t>(command, "--seed", arguments.seed, 0, std::numeric_limits<std::uint32_t>::max(),
                             "The same seed gives the same maps (default: 0)");
    command.add_option("--out", arguments.out, "The folder, which is created if need be")
        ->required()
        ->type_name("DIR");
    addJsonFlag(command, arguments.json);
}

void defineExport(CLI::App& command, ExportArguments& arguments)
{
    ui::FigureOptions& figure = arguments.figure;
    command.add_option("RUN", arguments.runs, "Run files or PyTorch memory snapshots, which share one plot")
        ->required();
    command.add_option("-o,--out", arguments.output, "Ends in .png, .pdf, .svg, .csv or .gif")
        ->required()
        ->type_name("FILE");
    command
        .add_option("--plot", figure.plot,
                    "What to draw (default: steps; epochs for training; lines for a profile; map for a GIF)")
        ->check(CLI::IsMember(ui::plotNames()))
        ->type_name("NAME");
    command.add_option("--name", arguments.names, "What a run is called; give it once for each")
        ->allow_extra_args(false)
        ->type_name("TEXT");
    command.add_option("--title", figure.title, "It stands above the figure")->type_name("TEXT");
    command.add_option("--series", figure.series, "Draw only these, like allocated,budget")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("NAMES");
    const auto addLimit = [&](const std::string& name, std::optional<double>& limit,
                              const std::string& help) {
        command
            .add_option_function<std::string>(
                name, [&limit](const std::string& text) { limit = ui::parseLimit(text); }, help)
            ->type_name("V");
    };
    addLimit("--x-min", figure.scales.xMin, "The first step or epoch");
    addLimit("--x-max", figure.scales.xMax, "The last step or epoch");
    addLimit("--y-min", figure.scales.yMin, "A size like 100MiB for memory, or else a number");
    addLimit("--y-max", figure.scales.yMax, "Likewise");
    addReal(command, "--font-size", figure.fontSizePt, "PT", "(default: 7 for one column, 8 for two)");
    command.add_option("--width", figure.widthMm, "89 for one column, 183 for two (default: 183)")
        ->type_name("MM");
    addReal(command, "--height", figure.heightMm, "MM", "(default: follows the width)");
    command.add_option("--line-width", figure.lineWidthPt, "Of the main lines (default: 1.2)")
        ->type_name("PT");
    addChoice(command, "--field", figure.layers.field, "Colour the map's cells by this (default: none)");
    addInteger(command, "--step", figure.step, 0, std::numeric_limits<std::int32_t>::max(),
               "Draw the map after this step, or the segments after this event (default: the last)");
    addInteger(command, "--epoch", arguments.epoch, 1, 1'000'000,
               "Of a training, take this epoch's hardest search (default: the latest)");
    command.add_option("--device", arguments.device, "Of a snapshot, take only this one, like cuda:1")
        ->type_name("ID");
    addInteger(command, "--dpi", figure.dotsPerInch, 48, 600, "Of bitmaps (default: 300)");
    CLI::Option* const log = command.add_flag_callback(
        "--log-steps", [&] { figure.scales.logSteps = true; },
        "A log scale of steps (default: linear, with a break if need be)");
    command
        .add_flag_callback(
            "--linear-steps", [&] { figure.scales.logSteps = false; }, "Linear steps, and never a break")
        ->excludes(log);
    command.add_flag("--log-memory", figure.scales.logMemory, "A log scale of memory");
    addJsonFlag(command, arguments.json);
}

} // namespace

ExitCode runCommandLine(int argc, const char* const* argv)
{
    CLI::App program("Differentiable A*, and what it does to memory. With no subcommand, opens the window.",
                     "astarscope");
    program.set_version_flag("--version", "AstarScope " ASTARSCOPE_VERSION);
    program.footer("Exit codes: 0 done, 1 no path or step limit, 2 bad usage or input, 3 out of memory, 4 "
                   "device failure.");
    program.require_subcommand(0, 1);

    InfoArguments infoArguments;
    CLI::App* const infoCommand =
        program.add_subcommand("info", "Say how a map, or a folder of data, is read");
    addOneMap(*infoCommand, infoArguments.map, infoArguments.mapOptions);
    addJsonFlag(*infoCommand, infoArguments.json);

    SearchArguments searchArguments;
    CLI::App* const searchCommand =
        program.add_subcommand("search", "Run one search, and its backward pass if asked");
    defineSearch(*searchCommand, searchArguments);

    ScenArguments scenArguments;
    CLI::App* const scenCommand =
        program.add_subcommand("scen", "Solve a MovingAI scenario, and check its lengths");
    defineScen(*scenCommand, scenArguments);

    TrainArguments trainArguments;
    CLI::App* const trainCommand = program.add_subcommand("train", "Train an encoder through the search");
    defineTrain(*trainCommand, trainArguments);

    EvalArguments evalArguments;
    CLI::App* const evalCommand = program.add_subcommand("eval", "Compare models with plain and weighted A*");
    defineEval(*evalCommand, evalArguments);

    GenerateArguments generateArguments;
    CLI::App* const generateCommand = program.add_subcommand("generate", "Make maps, or pictures of terrain");
    defineGenerate(*generateCommand, generateArguments);

    ExportArguments exportArguments;
    CLI::App* const exportCommand = program.add_subcommand("export", "Draw or tabulate run files");
    defineExport(*exportCommand, exportArguments);

    std::string explainPath;
    bool explainJson = false;
    CLI::App* const explainCommand =
        program.add_subcommand("explain", "Say what holds a run's memory, and what to do");
    explainCommand->add_option("FILE", explainPath, "A run file, or a PyTorch memory snapshot")->required();
    addJsonFlag(*explainCommand, explainJson);

    bool doctorJson = false;
    CLI::App* const doctorCommand =
        program.add_subcommand("doctor", "List the devices and check that they work");
    addJsonFlag(*doctorCommand, doctorJson);

    std::vector<std::string> paths;
    program.add_option("PATH", paths,
                       "A map, a folder, a model, run files or snapshots, to open in the window");

    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? ExitCode::Done : ExitCode::BadInput;
    }
    if (program.get_subcommands().empty())
        return openWindow(paths);
    if (!paths.empty())
        throw InputError(concat("'", paths.front(), "' was not expected; the subcommand comes first"));
    if (*infoCommand)
        return showInfo(infoArguments);
    if (*searchCommand)
        return search(searchArguments);
    if (*scenCommand)
        return solveScenario(scenArguments);
    if (*trainCommand)
        return trainArguments.forecastOnly ? forecastTraining(trainArguments) : train(trainArguments);
    if (*evalCommand)
        return evaluate(evalArguments);
    if (*generateCommand)
        return generate(generateArguments);
    if (*explainCommand)
        return explain(explainPath, explainJson);

    return *exportCommand ? exportRuns(exportArguments) : doctor(doctorJson);
}

} // namespace astarscope::app
