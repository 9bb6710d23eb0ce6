#include "tests/ui/window_driver.h"

#include "ui/map/map_view.h"
#include "ui/panels/verdict_bar.h"

#include <QAbstractButton>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QTest>
#include <QTreeWidget>

namespace astarscope::test {

WindowDriver::WindowDriver()
{
    window.resize(1280, 900);
    window.show();
    if (!QTest::qWaitForWindowActive(&window))
        qFatal("The window did not become active");
}

bool WindowDriver::waitForRuns(const std::string& mapName)
{
    const auto haveEnded = [&] {
        const ui::Runs runs = session().runs();
        return !runs.empty() && !workbench().isRunning() &&
               std::all_of(runs.begin(), runs.end(), [&](const Run* run) {
                   return run->end() && run->search()->start().mapName == mapName;
               });
    };
    const bool ended = QTest::qWaitFor(haveEnded, 60'000);
    QTest::qWait(1);
    return ended;
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    window.activateWindow();
    std::ignore = QTest::qWaitForWindowActive(&window);
    QTest::keyClick(find<ui::MapView>(), key, modifiers);
    QTest::qWait(1); // Views catch up in the next turn of the event loop.
}

void WindowDriver::click(const QString& buttonName) const
{
    for (QAbstractButton* button : window.findChildren<QAbstractButton*>()) {
        if (button->isVisible() && (button->objectName() == buttonName || button->text() == buttonName)) {
            QTest::mouseClick(button, Qt::LeftButton, {}, QPoint(8, button->height() / 2));
            QTest::qWait(1);
            return;
        }
    }
    qFatal("No button %s is on show", qPrintable(buttonName));
}

void WindowDriver::clickCell(Point cell, Qt::MouseButton button) const
{
    auto* const map = find<ui::MapView>();
    QTest::mouseClick(map, button, {}, map->positionOf(cell).toPoint());
}

bool WindowDriver::chooseFile(Qt::Key key, const QString& path)
{
    press(key, Qt::ControlModifier);
    auto* const dialog = find<QFileDialog>();
    if (!dialog)
        return false;
    auto* const name = dialog->findChild<QLineEdit*>("fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
    return QTest::qWaitFor([this] { return !find<QFileDialog>(); });
}

void WindowDriver::drop(const QString& path)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter({100, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({100, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &enter);
    if (enter.isAccepted())
        QCoreApplication::sendEvent(&window, &release);
}

QColor WindowDriver::colourOfCell(Point cell) const
{
    auto* const map = find<ui::MapView>();
    return map->grab().toImage().pixelColor((map->positionOf(cell) * map->devicePixelRatioF()).toPoint());
}

QString WindowDriver::verdict() const
{
    return find<ui::VerdictBar>()->text();
}

QString WindowDriver::error() const
{
    const auto* const bar = find<ui::NoticeBar>("errors");
    return bar->isVisible() ? bar->text() : QString();
}

QString WindowDriver::summary(const QString& name) const
{
    const QList<QTreeWidgetItem*> rows = find<QTreeWidget>("summary")->findItems(name, Qt::MatchExactly);
    return rows.isEmpty() ? QString() : rows.front()->text(1);
}

} // namespace astarscope::test
