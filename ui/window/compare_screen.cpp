#include "ui/window/compare_screen.h"

#include "ui/common/wording.h"
#include "ui/compare/compare_panels.h"
#include "ui/compare/planner_plot.h"
#include "ui/model/comparison/standings.h"
#include "ui/model/workbench.h"
#include "ui/runs/transport_bar.h"
#include "ui/settings/settings_panels.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/headline_board.h"
#include "ui/widgets/panel_area.h"

#include <QAction>
#include <QProgressBar>

namespace astarscope::ui {
namespace {

/// One for each of the first models, or for plain A* if there are none. The work under way comes last.
std::vector<HeadlineBoard::Row> headlinesOf(const CompareControl& control)
{
    constexpr int mostModels = 3;
    std::vector<HeadlineBoard::Row> rows;
    if (const Comparison* const result = control.result().get()) {
        const int count = std::clamp(static_cast<int>(modelsOf(*result).size()), 1, mostModels);
        for (int index = 0; index < count; ++index)
            rows.push_back({textOf(result->planners[index].name), colourOfPlanner(*result, index),
                            headlineOfPlanner(*result, index), count > 1 && index == control.planner()});
    }
    if (control.comparingTasks().isBusy()) {
        Headline busy{Tone::Busy, control.percentDone() ? "Comparing" : "Reading"};
        if (control.percentDone())
            busy.figures = {{textOf(*control.percentDone(), "%"), "done"}};
        rows.push_back({"Next", {}, busy});
    } else if (!control.result() || control.hasPendingChoices()) {
        rows.push_back({"Next", {}, {Tone::Neutral, "Not yet run"}});
        rows.back().offer = "Run with these choices";
    }
    return rows;
}

QWidget* makeHeadlines(CompareControl& control)
{
    auto* const bar = new QProgressBar;
    bar->setAccessibleName("Progress");
    bar->setTextVisible(false);
    auto* const board = new HeadlineBoard;
    QWidget* const both = above(bar, board);
    const auto refresh = [=, &control] {
        bar->setVisible(control.comparingTasks().isBusy());
        bar->setValue(control.percentDone().value_or(0));
        board->setRows(headlinesOf(control));
    };
    for (const auto changed :
         {&CompareControl::choicesChanged, &CompareControl::progressed, &CompareControl::resultChanged,
          &CompareControl::plannerChanged, &CompareControl::renamed})
        QObject::connect(&control, changed, board, refresh);
    QObject::connect(&control, &JobControl::runningChanged, board, refresh);
    QObject::connect(board, &HeadlineBoard::chosen, &control, [board, &control](int row) {
        if (board->rows().at(row).colour)
            control.setPlanner(row);
    });
    QObject::connect(board, &HeadlineBoard::offerAccepted, &control, &CompareControl::run);
    refresh();
    return both;
}

} // namespace

CompareScreen::CompareScreen(Workbench& workbench, const SharedActions& shared)
    : Screen(workbench, workbench.comparison, workbench.idleInspector, MapArea::Editing::NotOffered),
      m_form(panels().add("Problems",
                          scrolling(makeCompareForm(workbench.comparison, workbench.model, workbench.files,
                                                    workbench.settings, workbench.notices)))),
      m_worst(panels().add("Worst problems", makeWorstProblems(workbench.comparison))),
      m_table(panels().add("Planners", makePlannerTable(workbench.comparison), false))
{
    addCommonPanels(workbench.idleInspector);
    CompareControl& control = workbench.comparison;
    auto* const transport = makeTransportBar(control.session(), control.player(), TransportUse::Replays);
    m_problem = panels().add("Side by side", above(&maps(), transport));
    panels().setCentralWidget(new PlannerPlot(control));
    panels().setCorner(Qt::TopLeftCorner, Qt::LeftDockWidgetArea);
    mapState().change([](MapState::Values& values) { values.isSideBySide = true; });
    connect(&control, &JobControl::runsReplaced, this,
            [this] { mapState().change([](MapState::Values& values) { values.camera.reset(); }); });
    common().model->setHasContent(false);

    const auto refresh = [this, &control] {
        m_table->setHasContent(control.result() != nullptr);
        m_worst->setHasContent(control.result() != nullptr);
        m_problem->setHasContent(!control.session().entries().empty());
        setTitle(control.result() ? control.title() : titleOfData(control.choices().data));
    };
    refreshWith(control.session(), this, refresh);
    connect(&control, &CompareControl::choicesChanged, this, refresh);
    for (const Panel* panel : {m_problem, common().steps, common().memory})
        connect(panel, &Panel::appeared, m_problem, &QWidget::raise, Qt::QueuedConnection);

    auto* const run = new QAction("&Run", this);
    connect(run, &QAction::triggered, &control, &CompareControl::run);
    assemble(makeJobFields(workbench.settings, workbench.devices, workbench.notices, {.hasEngine = false}),
             {run}, shared, transport, makeHeadlines(control));
}

void CompareScreen::placePanels()
{
    PanelArea& area = panels();
    area.addDockWidget(Qt::LeftDockWidgetArea, m_form);
    area.tabifyDockWidget(m_form, common().model);
    area.addDockWidget(Qt::LeftDockWidgetArea, m_worst);
    area.addDockWidget(Qt::TopDockWidgetArea, m_table);
    area.addDockWidget(Qt::RightDockWidgetArea, m_problem);
    area.tabifyDockWidget(m_problem, common().steps);
    area.tabifyDockWidget(common().steps, common().memory);
    area.tabifyDockWidget(common().memory, common().events);
    area.prefer(m_form, Qt::Horizontal, 0.16, 230, 300);
    area.prefer(m_worst, Qt::Vertical, 0.55, 200, 700);
    area.prefer(m_problem, Qt::Horizontal, 0.48, 420, 1100);
}

} // namespace astarscope::ui
