#include "tests/ui/window_driver.h"

#include "ui/map/map_view.h"
#include "ui/widgets/headline_board.h"
#include "ui/window/error_bar.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QScrollArea>
#include <QTest>
#include <QTreeWidget>

namespace astarscope::test {
namespace {

constexpr int patienceMilliseconds = 300'000;

} // namespace

WindowDriver::WindowDriver(const QString& preferencesFile, QSize size) : window(preferencesFile, size)
{
    window.show();
    if (!QTest::qWaitForWindowActive(&window))
        qFatal("The window did not become active");
}

ui::MapView* WindowDriver::map(int side) const
{
    return window.screenInFront().findChildren<ui::MapView*>().at(side);
}

bool WindowDriver::waitForRuns(const std::string& mapName)
{
    const auto haveEnded = [&] {
        if (session().isLive())
            session().endLive();
        const auto& entries = session().entries();
        return !entries.empty() && !workbench().jobsInFront().isRunning() &&
               !workbench().document.isReading() &&
               std::all_of(entries.begin(), entries.end(), [&](const ui::Session::Entry& entry) {
                   return entry.isPinned || (entry.run->end() && entry.run->search() &&
                                             entry.run->search()->start().mapName == mapName);
               });
    };
    QTest::qWait(10); // An edit starts its search in a later turn of the event loop.
    const bool ended = QTest::qWaitFor(haveEnded, patienceMilliseconds);
    QTest::qWait(1);
    return ended;
}

bool WindowDriver::waitForTraining()
{
    const bool ended =
        QTest::qWaitFor([this] { return !workbench().jobsInFront().isRunning(); }, patienceMilliseconds);
    QTest::qWait(1);
    return ended && !session().trainings().empty() && session().trainings().back()->end();
}

bool WindowDriver::open(const std::filesystem::path& path)
{
    drop(path.c_str());
    const bool hasEnded = waitForRuns(path.filename());
    press(Qt::Key_End);
    return hasEnded;
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    window.activateWindow();
    std::ignore = QTest::qWaitForWindowActive(&window);
    QTest::keyClick(map(), key, modifiers);
    QTest::qWait(1); // Views catch up in the next turn of the event loop.
}

void WindowDriver::click(const QString& buttonName) const
{
    for (QAbstractButton* button : window.findChildren<QAbstractButton*>()) {
        if (button->isVisible() &&
            (button->objectName() == buttonName || button->text().remove('&') == buttonName)) {
            for (QScrollArea* area : window.findChildren<QScrollArea*>()) {
                if (area->isAncestorOf(button))
                    area->ensureWidgetVisible(button);
            }
            if (button->visibleRegion().isEmpty())
                continue;
            QTest::mouseClick(button, Qt::LeftButton, {}, QPoint(10, button->height() / 2));
            QTest::qWait(1);
            return;
        }
    }
    qFatal("No button %s is on show", qPrintable(buttonName));
}

void WindowDriver::unfold(const QString& title) const
{
    for (const QAbstractButton* heading : window.findChildren<QAbstractButton*>()) {
        if (heading->isVisible() && heading->text() == title && !heading->isChecked())
            return click(title);
    }
}

void WindowDriver::showPanel(const QString& title) const
{
    for (QTabBar* tabs : window.findChildren<QTabBar*>()) {
        for (int index = 0; index < tabs->count() && tabs->isVisible(); ++index) {
            if (tabs->tabText(index) == title)
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
        }
    }
    QTest::qWait(1);
}

void WindowDriver::choose(const QString& boxName, const QString& entry) const
{
    auto* const box = find<QComboBox>(boxName);
    for (int presses = 0; box->currentText() != entry; ++presses) {
        if (presses > box->count())
            qFatal("%s cannot be set to %s", qPrintable(boxName), qPrintable(entry));
        QTest::keyClick(box, box->findText(entry) > box->currentIndex() ? Qt::Key_Down : Qt::Key_Up);
    }
    QTest::qWait(1);
}

void WindowDriver::type(const QString& fieldName, const QString& text) const
{
    auto* const field = find<QWidget>(fieldName);
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(field, text);
    QTest::keyClick(field, qobject_cast<QDialog*>(field->window()) ? Qt::Key_Tab : Qt::Key_Return);
    if (auto* const number = qobject_cast<QAbstractSpinBox*>(field))
        number->interpretText();
    QTest::qWait(1);
}

bool WindowDriver::pick(const QString& entry)
{
    auto* const menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    for (QAction* action : menu ? menu->actions() : QList<QAction*>()) {
        if (action->isEnabled() && action->text().remove('&').startsWith(entry)) {
            const QMenu* const submenu = action->menu(); // The click may delete the action.
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
            QTest::qWait(1);
            return !submenu || QTest::qWaitFor([&] { return submenu->isVisible(); });
        }
    }
    return false;
}

void WindowDriver::clickCell(Point cell, Qt::KeyboardModifiers modifiers) const
{
    QTest::mouseClick(map(), Qt::LeftButton, modifiers, map()->positionOf(cell).toPoint());
}

void WindowDriver::dragCells(Point from, Point to) const
{
    drag(map(), map()->positionOf(from), map()->positionOf(to));
}

void WindowDriver::openMenuAt(Point cell) const
{
    const QPoint position = map()->positionOf(cell).toPoint();
    hover(map(), position);
    QContextMenuEvent request(QContextMenuEvent::Mouse, position, map()->mapToGlobal(position));
    QCoreApplication::sendEvent(map(), &request);
}

bool WindowDriver::chooseFile(Qt::Key key, const QString& path, Qt::KeyboardModifiers more)
{
    press(key, Qt::ControlModifier | more);
    return chooseFile(path);
}

bool WindowDriver::exportTo(const QString& path)
{
    press(Qt::Key_E, Qt::ControlModifier);
    click("Save…");
    return chooseFile(path) && QTest::qWaitFor([this] { return !find<QDialog>(); });
}

bool WindowDriver::chooseFile(const QString& path) const
{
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

QColor WindowDriver::colourOfCell(Point cell, int side) const
{
    ui::MapView* const view = map(side);
    view->pointAt(std::nullopt);
    const QPointF position = view->positionOf(cell) + QPointF(0.4, 0.15) * view->placement()->cellWidth;
    return view->grab().toImage().pixelColor(qFloor(position.x() * view->devicePixelRatioF()),
                                             qFloor(position.y() * view->devicePixelRatioF()));
}

QColor WindowDriver::colourAtCentre(Point cell) const
{
    map()->pointAt(std::nullopt);
    return map()->grab().toImage().pixelColor(
        (map()->positionOf(cell) * map()->devicePixelRatioF()).toPoint());
}

QString WindowDriver::cardOfCell(Point cell) const
{
    hover(map(), map()->positionOf(cell));
    map()->grab();
    return map()->accessibleDescription();
}

QString WindowDriver::verdict() const
{
    QStringList sentences;
    for (const ui::HeadlineBoard::Row& row : find<ui::HeadlineBoard>()->rows())
        sentences << row.headline.sentence;
    return sentences.join(' ');
}

QString WindowDriver::headline(int row) const
{
    const auto& rows = find<ui::HeadlineBoard>()->rows();
    if (row >= std::ssize(rows))
        return {};
    QStringList parts{rows[row].name, rows[row].headline.outcome};
    for (const ui::KeyFigure& figure : rows[row].headline.figures)
        parts << figure.value + ' ' + figure.caption;
    return parts.join(" | ");
}

QString WindowDriver::error() const
{
    const auto* const bar = find<ui::ErrorBar>();
    return bar->isVisible() ? bar->text() : QString();
}

QString WindowDriver::question() const
{
    const auto* const box = find<QMessageBox>();
    return box && box->isVisible() ? box->text() : QString();
}

QString WindowDriver::label(const QString& name) const
{
    return find<QWidget>(name)->property("text").toString();
}

QString WindowDriver::summary(const QString& name) const
{
    unfold("All figures");
    const QList<QTreeWidgetItem*> rows = find<QTreeWidget>("summary")->findItems(name, Qt::MatchExactly);
    return rows.isEmpty() ? QString() : rows.front()->text(1);
}

void hover(QWidget* widget, QPointF position, Qt::MouseButtons held)
{
    QMouseEvent move(QEvent::MouseMove, position, widget->mapToGlobal(position), Qt::NoButton, held, {});
    QCoreApplication::sendEvent(widget, &move);
}

void drag(QWidget* widget, QPointF from, QPointF to, Qt::MouseButton button)
{
    QTest::mousePress(widget, button, {}, from.toPoint());
    hover(widget, (from + to) / 2, button);
    hover(widget, to.toPoint(), button);
    QTest::mouseRelease(widget, button, {}, to.toPoint());
}

void turnWheel(QWidget* widget, QPointF position, int notches)
{
    QWheelEvent turn(position, widget->mapToGlobal(position), {}, {0, 120 * notches}, Qt::NoButton, {},
                     Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(widget, &turn);
}

int countPixels(const QImage& image, const QColor& colour)
{
    const QImage plain = image.convertToFormat(QImage::Format_RGB32);
    const auto* const pixels = reinterpret_cast<const QRgb*>(plain.constBits());
    return static_cast<int>(std::count(pixels, pixels + plain.sizeInBytes() / 4, colour.rgb()));
}

int countPixels(QWidget* widget, const QColor& colour)
{
    return countPixels(widget->grab().toImage(), colour);
}

} // namespace astarscope::test
