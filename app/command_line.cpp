#include "app/command_line.h"

#include "core/base/text.h"

#include <CLI/CLI.hpp>

namespace astarscope::app {
namespace {

/// Sets `value` from one of the enum's names.
template <class Enum>
CLI::Option* addChoice(CLI::App& command, const std::string& name, Enum& value, const std::string& help)
{
    const auto names = enumNames(value);
    return command
        .add_option_function<std::string>(
            name, [&value](const std::string& text) { value = enumNamed<Enum>(text).value(); }, help)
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

void addJsonFlag(CLI::App& command, bool& json)
{
    command.add_flag("--json", json, "Print the result as JSON");
}

void defineSearch(CLI::App& command, SearchArguments& arguments)
{
    command.add_option("MAP", arguments.map, "A map image")->required();
    addText(command, "--start", arguments.start, "X,Y",
            "Column and row (default: top left of the largest free region)");
    addText(command, "--goal", arguments.goal, "X,Y", "(default: bottom right of that region)");
    addChoice(command, "--engine", arguments.options.engine,
              "Dense keeps a map for every step (default: sparse)");
    addChoice(command, "--moves", arguments.options.moves, "The neighbours of a cell (default: moore)");
    command
        .add_option("--g-ratio", arguments.options.gRatio, "0 is best-first, 1 is Dijkstra (default: 0.5)")
        ->type_name("R");
    addInteger(command, "--max-steps", arguments.options.maxSteps, 1,
               std::numeric_limits<std::int32_t>::max(), "The step limit (default: the number of cells)");
    addChoice(command, "--horizon", arguments.options.horizon,
              "Until when a finished search adds gradient (default: off)");
    addText(command, "--cost", arguments.cost, "FILE.npy", "A cost for each cell (default: all 1)");
    CLI::Option* const backward = command.add_flag(
        "--backward", arguments.backward, "Find the gradient of the L1 loss against a shortest path");
    addText(command, "--upstream", arguments.upstream, "FILE.npy",
            "Find the gradient from this derivative by the history")
        ->excludes(backward);
    command.add_option("--device", arguments.device, "auto, cpu, cuda or cuda:N (default: auto)")
        ->type_name("DEVICE");
    addText(command, "--budget", arguments.budget, "SIZE",
            "The most memory to reserve, like 512MiB (default: 80% of what is available)");
    CLI::Option* const run = addText(command, "--run", arguments.run, "FILE.jsonl",
                                     "Record the run, for the window and for export");
    CLI::Option* const out =
        addText(command, "--out", arguments.out, "FILE.npz", "Save order, history, path, cost and grad");
    command.add_flag("--forecast", arguments.forecastOnly, "Only project the memory; do not search")
        ->excludes(run)
        ->excludes(out);
    addJsonFlag(command, arguments.json);
}

void defineGenerate(CLI::App& command, GenerateArguments& arguments)
{
    addChoice(command, "KIND", arguments.kind, "The kind of map")->required();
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
    command.add_option("RUN", arguments.runs, "Run files, which share one plot")->required();
    command.add_option("-o,--out", arguments.output, "Ends in .png, .pdf, .svg, .csv or .gif")
        ->required()
        ->type_name("FILE");
    addChoice(command, "--plot", figure.panel, "What to draw (default: steps)");
    command.add_option("--width", figure.widthMm, "89 for one column, 183 for two (default: 183)")
        ->type_name("MM");
    command
        .add_option_function<double>(
            "--height", [&](double mm) { figure.heightMm = mm; }, "(default: follows the width)")
        ->type_name("MM");
    addInteger(command, "--dpi", figure.dotsPerInch, 48, 600, "Of bitmaps (default: 300)");
    CLI::Option* const log = command.add_flag_callback(
        "--log-steps", [&] { figure.scales.logSteps = true; },
        "(default: if one run is over ten times as long as another)");
    command
        .add_flag_callback(
            "--linear-steps", [&] { figure.scales.logSteps = false; }, "Never a log scale of steps")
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
    CLI::App* const infoCommand = program.add_subcommand("info", "Say how a map is read");
    infoCommand->add_option("MAP", infoArguments.map, "A map image")->required();
    addJsonFlag(*infoCommand, infoArguments.json);

    SearchArguments searchArguments;
    CLI::App* const searchCommand =
        program.add_subcommand("search", "Run one search, and its backward pass if asked");
    defineSearch(*searchCommand, searchArguments);

    GenerateArguments generateArguments;
    CLI::App* const generateCommand = program.add_subcommand("generate", "Make maps");
    defineGenerate(*generateCommand, generateArguments);

    ExportArguments exportArguments;
    CLI::App* const exportCommand = program.add_subcommand("export", "Draw or tabulate run files");
    defineExport(*exportCommand, exportArguments);

    bool doctorJson = false;
    CLI::App* const doctorCommand =
        program.add_subcommand("doctor", "List the devices and check that they work");
    addJsonFlag(*doctorCommand, doctorJson);

    std::vector<std::string> paths;
    program.add_option("PATH", paths, "A map, or run files, to open in the window");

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
    if (*generateCommand)
        return generate(generateArguments);
    if (*exportCommand && exportCommand->count("--plot") == 0 &&
        lowerCase(exportArguments.output).ends_with(".gif"))
        exportArguments.figure.panel = ui::Panel::Map;
    return *exportCommand ? exportRuns(exportArguments) : doctor(doctorJson);
}

} // namespace astarscope::app
