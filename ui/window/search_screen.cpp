#include "ui/window/screens.h"

#include "ui/common/wording.h"
#include "ui/map/map_list_view.h"
#include "ui/model/workbench.h"
#include "ui/plot/views/step_plot.h"
#include "ui/runs/run_headlines.h"
#include "ui/runs/transport_bar.h"
#include "ui/settings/settings_panels.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/panel_area.h"

#include <QAction>

namespace astarscope::ui {
namespace {

QWidget* makeSettings(Workbench& workbench)
{
    QWidget* const reading =
        makeReadingPanel(workbench.document, workbench.notices,
                         [&workbench](const MapOptions& options) { workbench.search.reread(options); });
    return scrolling(
        inColumn({makeSearchPanel(workbench.settings, workbench.document, workbench.notices), reading}));
}

} // namespace

Screen* makeSearchScreen(Workbench& workbench, const Screen::SharedActions& shared)
{
    auto* const screen =
        new Screen(workbench, workbench.search, workbench.searchInspector, MapArea::Editing::Offered);
    PanelArea& area = screen->panels();
    Panel* const folder = area.add(
        "Maps", new MapListView(workbench.document, workbench.maps, workbench.search, workbench.files));
    Panel* const settings = area.add("Settings", makeSettings(workbench));
    const Screen::CommonPanels common = screen->addCommonPanels();
    SearchControl& search = workbench.search;
    auto* const transport = makeTransportBar(search.session(), search.player(), TransportUse::Searches);
    area.setCentralWidget(withRole("panel", above(&screen->maps(), transport)));

    folder->setHasContent(false);
    QObject::connect(&workbench.maps, &MapList::listed, screen,
                     [=, &workbench] { folder->setHasContent(workbench.maps.rowCount() > 0); });
    QObject::connect(folder, &Panel::appeared, folder, &QWidget::raise, Qt::QueuedConnection);
    QObject::connect(&workbench.document, &MapDocument::opened, screen, [=](bool isSameFile) {
        screen->stepPlot().resetView();
        if (!isSameFile)
            screen->mapState().fitMap();
    });

    QObject::connect(&workbench.examples, &Examples::sideBySideWanted, screen,
                     [=] { screen->mapState().showSideBySide(); });
    const auto searchAgain = [=, &workbench] {
        if (workbench.settings.get().costs == Costs::Both)
            screen->mapState().showSideBySide();
        if (workbench.search.showsDocument())
            workbench.search.run();
    };
    QWidget* const fields = makeJobFields(workbench.settings, workbench.devices, workbench.notices,
                                          {.model = &workbench.model, .onPlannerChosen = searchAgain});
    auto* const run = new QAction("&Run", screen);
    QObject::connect(run, &QAction::triggered, &search, &SearchControl::run);
    refreshWith(search.session(), screen, [=, &workbench] {
        const Problem problem = workbench.search.showsDocument() ? workbench.document.problem()
                                                                 : workbench.search.problemInFocus();
        screen->setTitle(problem.map ? textOf(problem.name, " · ", problem.map->size) : "Search");
        run->setEnabled(workbench.document.problem().map != nullptr);
    });

    auto* const headlines = new RunHeadlines(search, workbench.settings);
    headlines->addForecasts(search.forecaster(), "Run with these settings");
    screen->assemble(fields, {run}, shared, transport, headlines);
    area.arrangeBy([=, &area] {
        area.dock(Qt::LeftDockWidgetArea, {folder, settings, common.model});
        area.dock(Qt::RightDockWidgetArea, {common.memory});
        area.dock(Qt::RightDockWidgetArea, {common.events});
        area.dock(Qt::BottomDockWidgetArea, {common.steps});
        area.prefer(settings, Qt::Horizontal, 0.15, 240, 280);
        area.prefer(common.memory, Qt::Horizontal, 0.2, 270, 350);
        area.prefer(common.steps, Qt::Vertical, 0.41, 200, 420);
        area.prefer(common.events, Qt::Vertical, 0.41, 200, 420);
    });
    return screen;
}

} // namespace astarscope::ui
