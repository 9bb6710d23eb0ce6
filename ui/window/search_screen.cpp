#include "ui/window/search_screen.h"

#include "ui/common/wording.h"
#include "ui/map/map_list_view.h"
#include "ui/model/runs/headlines.h"
#include "ui/model/workbench.h"
#include "ui/plot/views/step_plot.h"
#include "ui/runs/run_headlines.h"
#include "ui/runs/transport_bar.h"
#include "ui/settings/job_fields.h"
#include "ui/settings/reading_panel.h"
#include "ui/settings/search_panel.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/panel_area.h"

#include <QAction>

namespace astarscope::ui {
namespace {

/// What the settings in force would do, while they differ from those of the runs on show.
void addForecasts(std::vector<HeadlineBoard::Row>& rows, const Workbench& workbench)
{
    const std::optional<std::int64_t> encoderBytes = workbench.search.nextEncoderBytes();
    if (!workbench.search.hasPendingSettings() || !encoderBytes || !workbench.devices.choice() ||
        workbench.mode.get() != Mode::Search)
        return;
    const Settings& settings = workbench.settings.get();
    const DeviceWatch::Choice& device = *workbench.devices.choice();
    const std::int64_t budget = std::min(settings.budget.value_or(device.defaultBudget), device.available);
    const bool isGuided =
        settings.costs != Costs::Plain && workbench.model.get()->model.kind() == EncoderKind::Guide;
    for (const Engine engine : eachOf(settings.engines)) {
        const JobShape shape{workbench.document.problem().map->size,
                             settings.searchOptions(engine),
                             settings.backward ? Loss::L1 : Loss::None,
                             (settings.costs != Costs::Plain && !isGuided) ||
                                 !workbench.document.problem().map->costs.empty(),
                             *encoderBytes,
                             isGuided || workbench.document.problem().heuristic};
        rows.push_back({textOf("Next: ", nameOf(engine)), {}, headlineOfForecast(shape, budget)});
        if (settings.budget > device.available)
            rows.back().headline.sentence +=
                textOf(" The budget is more than the ", formatBytes(device.available), " of ",
                       nameOf(device.info.memory), " that is available.");
    }
    rows.back().offer = QObject::tr("Run with these settings");
}

QWidget* makeSettings(Workbench& workbench)
{
    auto* const reading = new ReadingPanel(workbench.document, workbench.notices);
    QObject::connect(reading, &ReadingPanel::optionsChosen, &workbench.search, &SearchControl::reread);
    auto* const both = new QWidget;
    stackIn(both, {new SearchPanel(workbench.settings, workbench.document, workbench.notices), reading});
    return scrolling(both);
}

} // namespace

SearchScreen::SearchScreen(Workbench& workbench, const SharedActions& shared)
    : Screen(workbench, workbench.search, workbench.searchInspector, MapArea::Editing::Offered),
      m_folder(panels().add(tr("Maps"), new MapListView(workbench.document, workbench.maps, workbench.search,
                                                        workbench.files))),
      m_settings(panels().add(tr("Settings"), makeSettings(workbench)))
{
    addCommonPanels(workbench.searchInspector);
    SearchControl& search = workbench.search;
    auto* const transport = new TransportBar(search.session(), search.player(), TransportBar::Use::Searches);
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

    auto* const fields =
        new JobFields(workbench.settings, workbench.devices, workbench.notices, JobFields::Planner::Offered);
    fields->offerModels(workbench.model);
    connect(&workbench.examples, &Examples::sideBySideWanted, this,
            [this] { mapState().change([](MapState::Values& values) { values.isSideBySide = true; }); });
    connect(fields, &JobFields::plannerChosen, this, [this, &workbench] {
        if (workbench.settings.get().costs == Costs::Both)
            mapState().change([](MapState::Values& values) { values.isSideBySide = true; });
        if (workbench.search.showsDocument())
            workbench.search.run();
    });
    auto* const run = new QAction(tr("&Run"), this);
    connect(run, &QAction::triggered, &search, &SearchControl::run);
    refreshWith(search.session(), this, [this, run, &workbench] {
        const Problem problem = workbench.search.showsDocument() ? workbench.document.problem()
                                                                 : workbench.search.problemInFocus();
        setTitle(problem.map ? textOf(problem.name, " · ", problem.map->size) : tr("Search"));
        run->setEnabled(workbench.document.problem().map != nullptr);
    });

    auto* const headlines = new RunHeadlines(search, workbench.settings,
                                             [&workbench](auto& rows) { addForecasts(rows, workbench); });
    connect(&search, &SearchControl::forecastChanged, headlines, &RunHeadlines::refresh);
    connect(&workbench.devices, &DeviceWatch::changed, headlines, &RunHeadlines::refresh);
    connect(&workbench.mode, &ModeSwitch::changed, headlines, &RunHeadlines::refresh);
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
