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
/// follow one cursor. A subclass adds its own, and says where they all stand.
class Screen : public QWidget {
    Q_OBJECT

public:
    /// The window's own, for which each screen has a button.
    struct SharedActions {
        QAction* stop;
        QAction* exportFigure;
    };

    MapState& mapState() { return m_mapState; }
    MapArea& maps() const { return *m_maps; }
    virtual StepPlot& stepPlot() const { return *m_stepPlot; }
    PanelArea& panels() const { return *m_panels; }

    /// For the Run menu, with null for a separator.
    const QList<QAction*>& runActions() const { return m_runActions; }

    /// Puts the panels as a new user finds them.
    void arrange();
    /// Takes the window's bar of errors in under its header.
    void adopt(QWidget* notices);

protected:
    Screen(Workbench& workbench, JobControl& jobs, Inspector& inspector, MapArea::Editing editing);

    /// For a screen of the program's own jobs. Without them, a subclass must bring its own stepPlot().
    void addCommonPanels(Inspector& inspector);

    /// Once, from the subclass's constructor. The first of `actions` starts the job.
    void assemble(QWidget* fields, const QList<QAction*>& actions, const SharedActions& shared,
                  QWidget* transport, QWidget* headlines);
    virtual void placePanels() = 0;

    void setTitle(const QString& title);
    void offerRemedies(int run, QPoint globalPosition);

    struct CommonPanels {
        Panel* steps;
        Panel* memory;
        Panel* events;
        Panel* model;
    };
    const CommonPanels& common() const { return m_common; }

private:
    QList<QAction*> makePinActions();

    Workbench& m_workbench;
    JobControl& m_jobs;
    MapState m_mapState;
    ElidingLabel* m_title;
    MapArea* m_maps;
    StepPlot* m_stepPlot = nullptr;
    PanelArea* m_panels;
    CommonPanels m_common{};
    QList<QAction*> m_runActions;
};

} // namespace astarscope::ui
