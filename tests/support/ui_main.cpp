#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QApplication>

int main(int argc, char** argv)
{
    // Qt shrinks a restored window to its screen, and the usual one off screen is only 800 pixels wide.
    const std::string screen = astarscope::test::sourcePath("tests/support/screen.json");
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", QByteArray::fromStdString("offscreen:configfile=" + screen));
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    return astarscope::test::runSuites(argc, argv);
}
