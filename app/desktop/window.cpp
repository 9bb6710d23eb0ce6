#include "app/cli/command.h"
#include "app/desktop/application.h"
#include "core/base/errors.h"
#include "ui/window/main_window.h"

#include <QFile>
#include <QScreen>
#include <QStandardPaths>

namespace astarscope::app {
namespace {

bool hasDisplay()
{
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

} // namespace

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
