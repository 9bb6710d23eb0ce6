// The commands that need a QApplication.

#include "app/commands.h"
#include "core/base/text.h"
#include "core/runs/json_object.h"
#include "core/runs/snapshots/snapshot_runs.h"
#include "ui/common/wording.h"
#include "ui/export/export.h"
#include "ui/model/comparison/rows_file.h"
#include "ui/model/comparison/standings.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QFile>
#include <QScreen>
#include <QStandardPaths>

#include <iostream>

namespace astarscope::app {
namespace {

/// Qt gets none of the arguments, which have been parsed already.
struct Application {
    int argc = 1;
    std::string name = "astarscope";
    std::array<char*, 2> argv{name.data(), nullptr};
    QApplication qt{argc, argv.data()};
};

/// Drops Qt's complaint about XDG_RUNTIME_DIR, which batch jobs and containers lack and nothing here needs.
void printUnlessIdle(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& message)
{
    if (!message.startsWith("QStandardPaths:"))
        std::cerr << message.toStdString() << '\n';
}

bool hasDisplay()
{
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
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
    const Comparison rows = ui::readRowsFile(arguments.runs.front());
    QStringList names;
    for (const std::string& name : arguments.names)
        names << ui::plainText(name);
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

} // namespace

ExitCode exportRuns(const ExportArguments& arguments)
{
    const ui::FigureRuns runs = std::ranges::any_of(arguments.runs, ui::looksLikeRowsFile)
                                    ? readRows(arguments)
                                    : readRuns(arguments);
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

ExitCode openWindow(const std::vector<std::string>& paths)
{
    QStringList names;
    for (const std::string& path : paths) {
        if (std::error_code ignored; !std::filesystem::exists(path, ignored))
            throw InputError(
                concat("'", path, "' is neither a file nor a subcommand; see astarscope --help"));
        names << QFile::decodeName(path.c_str());
    }
    if (!hasDisplay())
        throw InputError(
            "there is no display to open the window on; the subcommands in astarscope --help need none");

    const Application application;
    constexpr QMargins frame(4, 36, 4, 4); // Its real size is not known until the window is shown.
    ui::MainWindow window(
        QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/astarscope/window.ini",
        QSize(1440, 960).boundedTo(QApplication::primaryScreen()->availableSize().shrunkBy(frame)));
    if (names.isEmpty())
        window.workbench().examples.openSearch();
    else
        window.workbench().files.open(names);
    window.show();
    QApplication::exec();
    return ExitCode::Done;
}

} // namespace astarscope::app
