#pragma once

#include "ui/model/workbench.h"
#include "ui/window/preferences.h"

#include <QMainWindow>

class QStackedWidget;

namespace astarscope::ui {

class FileMenu;
class Screen;

/// The frame around the screens: the rail that chooses one, the menus, and what is remembered.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// It remembers its settings and its layout in `preferencesFile`, if one is given.
    explicit MainWindow(QString preferencesFile = {}, QSize usualSize = {1440, 960});
    ~MainWindow() override;

    Workbench& workbench() { return m_workbench; }
    Screen& screenInFront() const { return *m_screens.at(m_workbench.mode.get()); }

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QAction* makeStopAction();
    QWidget* makeRail();
    void makeMenus();
    QMenu* makeThemeMenu();
    void bringScreenToFront();
    void restore(const Preferences& preferences);
    void storePreferences();
    FigureOptions withView(FigureOptions options);
    void ask(const QString& whatIsLost, const std::function<void()>& proceed);

    Workbench m_workbench;
    QString m_preferencesFile;
    Theme m_theme = Theme::System;
    bool m_mayClose = false;
    std::map<Mode, Screen*> m_screens;
    QStackedWidget* m_stack = nullptr;
    QWidget* m_errors = nullptr;
    FileMenu* m_fileMenu = nullptr;
    QList<QAction*> m_modeActions;
};

} // namespace astarscope::ui
