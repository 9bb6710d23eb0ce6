#pragma once

#include <QObject>

class QDockWidget;
class QMainWindow;

namespace astarscope::ui {

class StepPlot;
struct Workbench;

/// The panels around the map, and where they stand.
class Docks : public QObject {
    Q_OBJECT

public:
    Docks(QMainWindow& window, Workbench& workbench);

    const QList<QDockWidget*>& all() const { return m_all; }
    StepPlot& stepPlot() const { return *m_stepPlot; }

    /// Puts them as a new user finds them, for the window's present size.
    void arrange();

    /// Shows those that the mode needs, and hides those that it has no use for.
    void suitMode();

private:
    QDockWidget* add(const QString& title, QWidget* view);
    void addSettings();
    void addPlots();
    void offerRemedies(int run, QPoint globalPosition);

    QMainWindow& m_window;
    Workbench& m_workbench;
    StepPlot* m_stepPlot;
    QList<QDockWidget*> m_all;
    QDockWidget* m_maps = nullptr;
    QDockWidget* m_search = nullptr;
    QDockWidget* m_train = nullptr;
    QDockWidget* m_model = nullptr;
    QDockWidget* m_memory = nullptr;
    QDockWidget* m_events = nullptr;
    QDockWidget* m_steps = nullptr;
    QDockWidget* m_epochs = nullptr;
    QDockWidget* m_loss = nullptr;
};

} // namespace astarscope::ui
