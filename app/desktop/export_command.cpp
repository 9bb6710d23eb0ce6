#include "app/cli/command.h"
#include "app/desktop/application.h"
#include "core/base/text.h"
#include "core/formats/rows_file.h"
#include "core/profiler/sources/snapshot/snapshot_runs.h"
#include "core/records/json_object.h"
#include "core/storage/output_file.h"
#include "ui/common/wording.h"
#include "ui/export/export.h"
#include "ui/model/comparison/standings.h"

#include <iostream>

namespace astarscope::app {
namespace {

struct ExportArguments {
    std::vector<std::string> runs;
    std::string output;
    ui::FigureOptions figure;
    std::vector<std::string> names;
    std::optional<std::int32_t> epoch;
    std::string device; ///< Of a snapshot; empty for all.
    bool force = false;
    bool json = false;

    void declare(Options& options)
    {
        options.texts("RUN", "PATH", runs, "Run files or PyTorch memory snapshots, which share one plot");
        options.text("-o,--out", "FILE", output, "Ends in .png, .pdf, .svg, .csv or .gif");
        options.require("--out");
        options.force(force);
        options.addChoice(
            "--plot", ui::plotNames(),
            "What to draw (default: steps; epochs for training; lines for a profile; map for a GIF)",
            [this](const std::string& name) { figure.plot = name; });
        options.texts("--name", "TEXT", names, "What a run is called; give it once for each");
        options.text("--title", "TEXT", figure.title, "It stands above the figure");
        options.addEach("--series", "NAMES", Options::Commas::Separate,
                        "Draw only these, like allocated,budget",
                        [this](const std::string& name) { figure.series.insert(name); });
        const auto addLimit = [&](const std::string& name, std::optional<double>& limit,
                                  const std::string& help) {
            options.add(name, "V", help, [&limit](const std::string& text) { limit = ui::parseLimit(text); });
        };
        addLimit("--x-min", figure.scales.xMin, "The first step or epoch");
        addLimit("--x-max", figure.scales.xMax, "The last step or epoch");
        addLimit("--y-min", figure.scales.yMin, "A size like 100MiB for memory, or else a number");
        addLimit("--y-max", figure.scales.yMax, "Likewise");
        options.real("--font-size", "PT", figure.fontSizePt, "(default: 7 for one column, 8 for two)");
        options.real("--width", "MM", figure.widthMm, "89 for one column, 183 for two (default: 183)");
        options.real("--height", "MM", figure.heightMm, "(default: follows the width)");
        options.real("--line-width", "PT", figure.lineWidthPt, "Of the main lines (default: 1.2)");
        options.choice("--field", figure.layers.field, "Colour the map's cells by this (default: none)");
        options.integer("--step", figure.step, 0, std::numeric_limits<std::int32_t>::max(),
                        "Draw the map after this step, or the segments after this event (default: the last)");
        options.integer("--epoch", epoch, 1, 1'000'000,
                        "Of a training, take this epoch's hardest search (default: the latest)");
        options.text("--device", "ID", device, "Of a snapshot, take only this one, like cuda:1");
        options.integer("--dpi", figure.dotsPerInch, 48, 600, "Of bitmaps (default: 300)");
        options.addFlag("--log-steps", "A log scale of steps (default: linear, with a break if need be)",
                        [this] { figure.scales.logSteps = true; });
        options.addFlag("--linear-steps", "Linear steps, and never a break",
                        [this] { figure.scales.logSteps = false; });
        options.forbidTogether("--linear-steps", "--log-steps");
        options.flag("--log-memory", figure.scales.logMemory, "A log scale of memory");
    }
};

/// Drops Qt's complaint about XDG_RUNTIME_DIR, which batch jobs and containers lack and nothing here needs.
void printUnlessIdle(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& message)
{
    if (!message.startsWith("QStandardPaths:"))
        std::cerr << message.toStdString() << '\n';
}

ui::NamedRuns readNamedRuns(const ExportArguments& arguments)
{
    QStringList paths;
    for (const std::string& path : arguments.runs)
        paths << ui::fromPath(path);
    ui::NamedRuns runs;
    for (int index = 0; const std::string& path : arguments.runs) {
        std::vector<Run> devices = readRunsOrSnapshot(path);
        const Run& first = devices.front();
        if (!first.end())
            std::cerr << "astarscope: warning: " << path
                      << " has no end, so it is still being written or was cut off\n";
        const bool isProfile = first.lines() || (first.training() && first.training()->isTraced);
        const QString name = !arguments.names.empty() ? ui::plainText(arguments.names[index])
                             : isProfile              ? ui::nameOfProfile(paths[index], paths)
                                                      : QString();
        std::vector<std::string> others;
        std::erase_if(devices, [&](const Run& run) {
            others.push_back(run.start()->deviceId);
            return !arguments.device.empty() && run.start()->deviceId != arguments.device;
        });
        if (devices.empty())
            throw InputError(
                concat(path, " has no device '", arguments.device, "'; it has ", joined(others, ", ")));
        for (Run& run : devices) {
            const QString device = others.size() > 1 ? ui::textOf(", ", run.start()->deviceId) : QString();
            runs.push_back({std::make_shared<Run>(std::move(run)), name + device});
        }
        ++index;
    }
    return runs;
}

/// The names are its models'.
ui::FigureRuns readRows(const ExportArguments& arguments)
{
    if (arguments.runs.size() > 1)
        throw InputError("the rows of a comparison are exported alone");
    const Comparison rows = readRowsFile(arguments.runs.front());
    const QStringList names = ui::textsOf(arguments.names);
    if (const auto models = std::ssize(ui::modelsOf(rows)); !names.isEmpty() && names.size() != models)
        throw InputError(concat("--name must be given once for each model, and there are ",
                                counted(names.size(), "name"), " for ", counted(models, "model")));
    if (std::error_code ignored;
        std::filesystem::equivalent(arguments.runs.front(), arguments.output, ignored))
        throw InputError(concat("writing ", arguments.output, " would replace the rows that are exported"));
    return {.comparison = std::make_shared<const Comparison>(ui::renamed(rows, names))};
}

ui::FigureRuns readRuns(const ExportArguments& arguments)
{
    const std::vector<std::string>& names = arguments.names;
    if (!names.empty() && names.size() != arguments.runs.size())
        throw InputError(concat("--name must be given once for each run, and there are ",
                                counted(std::ssize(names), "name"), " for ",
                                counted(std::ssize(arguments.runs), "run")));
    return ui::FigureRuns::of(readNamedRuns(arguments), arguments.epoch);
}

ExitCode exportRuns(const ExportArguments& arguments)
{
    if (!arguments.force)
        checkReplaceable(arguments.output, "an exported figure or table",
                         [&] { return ui::holdsExport(arguments.output); });
    const ui::FigureRuns runs =
        std::ranges::any_of(arguments.runs, looksLikeRowsFile) ? readRows(arguments) : readRuns(arguments);
    qInstallMessageHandler(printUnlessIdle);
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME"); // A desktop's theme may want the display.
    const Application application;
    ui::exportFigure(runs, arguments.output, arguments.figure);

    JsonObject json;
    json.set("out", arguments.output);
    std::cout << (arguments.json ? json.indented() : "Wrote " + arguments.output) << '\n';
    return ExitCode::Done;
}

} // namespace

Command exportCommand()
{
    return {"export", "Draw or tabulate run files", exportRuns};
}

} // namespace astarscope::app
