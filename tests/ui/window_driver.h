#pragma once

#include "ui/main_window.h"

namespace astarscope::test {

/// A shown main window, worked through mouse and key events and read through its widgets.
class WindowDriver {
public:
    WindowDriver();

    ui::MainWindow window;

    ui::Workbench& workbench() { return window.workbench(); }
    ui::Session& session() { return workbench().session(); }

    template <class Widget>
    Widget* find(const QString& name = {}) const
    {
        return window.findChild<Widget*>(name);
    }

    /// Waits until the runs are those of the map with this name, and have all ended.
    bool waitForRuns(const std::string& mapName);

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void click(const QString& buttonName) const;
    void clickCell(Point cell, Qt::MouseButton button) const;

    /// Presses Ctrl and `key`, then types the path into the file dialog that opens.
    bool chooseFile(Qt::Key key, const QString& path);
    void drop(const QString& path);

    QColor colourOfCell(Point cell) const;
    QString verdict() const;
    QString error() const; ///< Empty unless one is on show.

    /// The value beside a name in the table of memory at the cursor.
    QString summary(const QString& name) const;
};

} // namespace astarscope::test
