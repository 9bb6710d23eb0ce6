#pragma once

#include "ui/widgets/colours.h"
#include "ui/window/main_window.h"
#include "ui/window/screen.h"

namespace astarscope::ui {
class MapView;
}

namespace astarscope::test {

inline const ui::Colours& light = ui::lightColours;

/// A shown main window, worked through mouse and key events and read through its widgets.
class WindowDriver {
public:
    explicit WindowDriver(const QString& preferencesFile = {}, QSize size = {1440, 960});

    ui::MainWindow window;

    ui::Workbench& workbench() { return window.workbench(); }
    ui::Session& session() { return workbench().jobsInFront().session(); }
    const SearchReplay& search() { return session().focusedRun()->search().value(); }

    /// On the screen in front, or else in the rest of the window.
    template <class Widget>
    Widget* find(const QString& name = {}) const
    {
        Widget* const inFront = window.screenInFront().findChild<Widget*>(name);
        return inFront ? inFront : window.findChild<Widget*>(name);
    }

    ui::MapView* map(int side = 0) const;

    /// Waits until the newest runs are those of the map with this name, and have all ended. Live ones are let
    /// go.
    bool waitForRuns(const std::string& mapName);
    bool waitForTraining();
    /// Drops a map on the window, waits for its search, and goes to the end of that.
    bool open(const std::filesystem::path& path);

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void click(const QString& buttonName) const;
    void unfold(const QString& title) const;
    /// Raises a dock by its tab.
    void showPanel(const QString& title) const;
    /// Steps a combo box to an entry with the arrow keys.
    void choose(const QString& boxName, const QString& entry) const;
    void type(const QString& fieldName, const QString& text) const;
    /// Clicks an entry of the menu that has popped up. False if there is none such.
    static bool pick(const QString& entry);

    void clickCell(Point cell, Qt::KeyboardModifiers modifiers = {}) const;
    void dragCells(Point from, Point to) const;
    void openMenuAt(Point cell) const;

    /// Types the path into the file dialog that is open.
    bool chooseFile(const QString& path) const;
    /// Presses Ctrl and `key` first.
    bool chooseFile(Qt::Key key, const QString& path, Qt::KeyboardModifiers more = {});
    bool exportTo(const QString& path);
    void drop(const QString& path);

    /// Off the centre, which the path may cover.
    QColor colourOfCell(Point cell, int side = 0) const;
    QColor colourAtCentre(Point cell) const;
    QString cardOfCell(Point cell) const;
    QString verdict() const; ///< The sentences behind the headlines.
    /// Like "Sparse | Found | 5 steps | …".
    QString headline(int row) const;
    QString error() const;    ///< Empty unless one is on show.
    QString question() const; ///< Likewise.
    QString label(const QString& name) const;

    /// The value beside a name in the table of memory at the cursor.
    QString summary(const QString& name) const;
};

void hover(QWidget* widget, QPointF position, Qt::MouseButtons held = {});
void drag(QWidget* widget, QPointF from, QPointF to, Qt::MouseButton button = Qt::LeftButton);
void turnWheel(QWidget* widget, QPointF position, int notches);
int countPixels(const QImage& image, const QColor& colour);
int countPixels(QWidget* widget, const QColor& colour);

} // namespace astarscope::test
