#pragma once

#include "ui/map/map_state.h"
#include "ui/model/workbench.h"
#include "ui/widgets/theme.h"

#include <QMainWindow>

namespace astarscope::ui {

class Docks;
class FileMenu;
class MapArea;
class SettingsBar;
class TransportBar;
struct FigureOptions;

/// Lays the views out around one workbench, and gives it menus.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// It remembers its settings and its layout in `preferencesFile`, if one is given.
    explicit MainWindow(QString preferencesFile = {}, QSize usualSize = {1440, 960});
    ~MainWindow() override;

    Workbench& workbench() { return m_workbench; }

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void layOutCentre();
    void addEditMenu();
    void addRunMenu();
    void addViewMenu();
    void restorePreferences();
    void storePreferences() const;
    FigureOptions withView(FigureOptions options) const;
    void ask(const QString& whatIsLost, const std::function<void()>& proceed);

    Workbench m_workbench;
    MapState m_mapState;
    QString m_preferencesFile;
    Theme m_theme = Theme::System;
    bool m_mayClose = false;
    SettingsBar* m_settings;
    MapArea* m_maps;
    TransportBar* m_transport;
    Docks* m_docks;
    FileMenu* m_fileMenu;
};

} // namespace astarscope::ui
