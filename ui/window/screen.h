#pragma once

#include "ui/map/map_area.h"

#include <QWidget>

namespace astarscope::ui {

class ElidingLabel;
class Panel;
class PanelArea;
class StepPlot;
struct Workbench;

/// What the screens share: a header with the job's fields and buttons, the runs' headlines, and panels that
/// follow one cursor. Each function in screens.h adds its own, and says where they all stand.
class Screen : public QWidget {
    Q_OBJECT

public:
    /// The window's own, for which each screen has a button.
    struct SharedActions {
        QAction* stop;
        QAction* exportFigure;
    };

    struct CommonPanels {
        Panel* steps;
        Panel* memory;
        Panel* events;
        Panel* model;
    };

    Screen(Workbench& workbench, JobControl& jobs, Inspector& inspector,
           MapArea::Editing editing = MapArea::Editing::NotOffered);

    MapState& mapState() { return m_mapState; }
    MapArea& maps() const { return *m_maps; }
    StepPlot& stepPlot() const { return *m_stepPlot; }
    PanelArea& panels() const { return *m_panels; }

    /// For the Run menu, with null for a separator.
    const QList<QAction*>& runActions() const { return m_runActions; }

    /// Takes the window's bar of errors in under its header.
    void insertErrorBar(QWidget* notices);

    /// For a screen of the program's own jobs. Any other must bring its own plot.
    CommonPanels addCommonPanels();
    void setStepPlot(StepPlot* plot) { m_stepPlot = plot; }

    /// Once, after the panels are added. The first of `actions` starts the job.
    void assemble(QWidget* fields, const QList<QAction*>& actions, const SharedActions& shared,
                  QWidget* transport, QWidget* headlines);

    void setTitle(const QString& title);
    void offerRemedies(int run, QPoint globalPosition);

private:
    QList<QAction*> makePinActions();

    Workbench& m_workbench;
    JobControl& m_jobs;
    Inspector& m_inspector;
    MapState m_mapState;
    ElidingLabel* m_title;
    MapArea* m_maps;
    StepPlot* m_stepPlot = nullptr;
    PanelArea* m_panels;
    QList<QAction*> m_runActions;
};

} // namespace astarscope::ui
