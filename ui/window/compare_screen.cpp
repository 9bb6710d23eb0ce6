#include "ui/window/screens.h"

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

Screen* makeCompareScreen(Workbench& workbench, const Screen::SharedActions& shared)
{
    auto* const screen = new Screen(workbench, workbench.comparison, workbench.idleInspector);
    PanelArea& area = screen->panels();
    CompareControl& control = workbench.comparison;
    Panel* const form =
        area.add("Problems", scrolling(makeCompareForm(control, workbench.model, workbench.files,
                                                       workbench.settings, workbench.notices)));
    Panel* const worst = area.add("Worst problems", makeWorstProblems(control));
    Panel* const table = area.add("Planners", makePlannerTable(control), false);
    const Screen::CommonPanels common = screen->addCommonPanels();
    auto* const transport = makeTransportBar(control.session(), control.player(), TransportUse::Replays);
    Panel* const problem = area.add("Side by side", above(&screen->maps(), transport));
    area.setCentralWidget(new PlannerPlot(control));
    area.setCorner(Qt::TopLeftCorner, Qt::LeftDockWidgetArea);
    screen->mapState().showSideBySide();
    QObject::connect(&control, &JobControl::runsReplaced, screen, [=] { screen->mapState().fitMap(); });
    common.model->setHasContent(false);

    const auto refresh = [=, &control] {
        table->setHasContent(control.result() != nullptr);
        worst->setHasContent(control.result() != nullptr);
        problem->setHasContent(!control.session().entries().empty());
        screen->setTitle(control.result() ? control.title() : titleOfData(control.choices().data));
    };
    refreshWith(control.session(), screen, refresh);
    QObject::connect(&control, &CompareControl::choicesChanged, screen, refresh);
    for (const Panel* panel : {problem, common.steps, common.memory})
        QObject::connect(panel, &Panel::appeared, problem, &QWidget::raise, Qt::QueuedConnection);

    auto* const run = new QAction("&Run", screen);
    QObject::connect(run, &QAction::triggered, &control, &CompareControl::run);
    screen->assemble(
        makeJobFields(workbench.settings, workbench.devices, workbench.notices, {.hasEngine = false}), {run},
        shared, transport, makeHeadlines(control));
    area.arrangeBy([=, &area] {
        area.dock(Qt::LeftDockWidgetArea, {form, common.model});
        area.dock(Qt::LeftDockWidgetArea, {worst});
        area.dock(Qt::TopDockWidgetArea, {table});
        area.dock(Qt::RightDockWidgetArea, {problem, common.steps, common.memory, common.events});
        area.prefer(form, Qt::Horizontal, 0.16, 230, 300);
        area.prefer(worst, Qt::Vertical, 0.55, 200, 700);
        area.prefer(problem, Qt::Horizontal, 0.48, 420, 1100);
    });
    return screen;
}

} // namespace astarscope::ui
