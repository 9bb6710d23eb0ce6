#pragma once

#include "ui/model/workbench.h"

#include <QMainWindow>

class QLabel;

namespace astarscope::ui {

class MemoryPlot;
class NoticeBar;
class SettingsBar;
class TransportBar;

/// Lays the views out around one workbench, and gives it menus and dialogs.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Workbench& workbench() { return m_workbench; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void layOutViews();
    void buildMenus();
    void connectNotices();
    void showStatus();

    /// Opens a file dialog without blocking. A name typed with no extension gets the chosen filter's.
    void askToSave(const QString& title, const QString& name, const QStringList& filters,
                   const std::function<void(QString)>& save);
    void askToOpen();

    Workbench m_workbench;
    SettingsBar* m_settings;
    NoticeBar* m_errors;
    TransportBar* m_transport;
    MemoryPlot* m_plot;
    QLabel* m_mapStatus;
    QLabel* m_deviceBadge;
};

} // namespace astarscope::ui
