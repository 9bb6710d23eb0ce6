#include "ui/window/search_screen.h"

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

SearchScreen::SearchScreen(Workbench& workbench, const SharedActions& shared)
    : Screen(workbench, workbench.search, workbench.searchInspector, MapArea::Editing::Offered),
      m_folder(panels().add(
          "Maps", new MapListView(workbench.document, workbench.maps, workbench.search, workbench.files))),
      m_settings(panels().add("Settings", makeSettings(workbench)))
{
    addCommonPanels(workbench.searchInspector);
    SearchControl& search = workbench.search;
    auto* const transport = makeTransportBar(search.session(), search.player(), TransportUse::Searches);
    panels().setCentralWidget(withRole("panel", above(&maps(), transport)));

    m_folder->setHasContent(false);
    connect(&workbench.maps, &MapList::listed, this,
            [this, &workbench] { m_folder->setHasContent(workbench.maps.rowCount() > 0); });
    connect(m_folder, &Panel::appeared, m_folder, &QWidget::raise, Qt::QueuedConnection);
    connect(&workbench.document, &MapDocument::opened, this, [this](bool isSameFile) {
        stepPlot().resetView();
        if (!isSameFile)
            mapState().change([](MapState::Values& values) { values.camera.reset(); });
    });

    connect(&workbench.examples, &Examples::sideBySideWanted, this,
            [this] { mapState().change([](MapState::Values& values) { values.isSideBySide = true; }); });
    const auto searchAgain = [this, &workbench] {
        if (workbench.settings.get().costs == Costs::Both)
            mapState().change([](MapState::Values& values) { values.isSideBySide = true; });
        if (workbench.search.showsDocument())
            workbench.search.run();
    };
    QWidget* const fields = makeJobFields(workbench.settings, workbench.devices, workbench.notices,
                                          {.model = &workbench.model, .onPlannerChosen = searchAgain});
    auto* const run = new QAction("&Run", this);
    connect(run, &QAction::triggered, &search, &SearchControl::run);
    refreshWith(search.session(), this, [this, run, &workbench] {
        const Problem problem = workbench.search.showsDocument() ? workbench.document.problem()
                                                                 : workbench.search.problemInFocus();
        setTitle(problem.map ? textOf(problem.name, " · ", problem.map->size) : "Search");
        run->setEnabled(workbench.document.problem().map != nullptr);
    });

    auto* const headlines = new RunHeadlines(search, workbench.settings);
    headlines->addForecasts(search.forecaster(), "Run with these settings");
    assemble(fields, {run}, shared, transport, headlines);
}

void SearchScreen::placePanels()
{
    PanelArea& area = panels();
    area.addDockWidget(Qt::LeftDockWidgetArea, m_folder);
    area.tabifyDockWidget(m_folder, m_settings);
    area.tabifyDockWidget(m_settings, common().model);
    area.addDockWidget(Qt::RightDockWidgetArea, common().memory);
    area.addDockWidget(Qt::RightDockWidgetArea, common().events);
    area.addDockWidget(Qt::BottomDockWidgetArea, common().steps);
    area.prefer(m_settings, Qt::Horizontal, 0.15, 240, 280);
    area.prefer(common().memory, Qt::Horizontal, 0.2, 270, 350);
    area.prefer(common().steps, Qt::Vertical, 0.41, 200, 420);
    area.prefer(common().events, Qt::Vertical, 0.41, 200, 420);
}

} // namespace astarscope::ui
