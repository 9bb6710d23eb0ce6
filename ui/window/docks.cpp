#include "ui/window/docks.h"

#include "ui/map/map_list_view.h"
#include "ui/memory/memory_panel.h"
#include "ui/model/examples.h"
#include "ui/model/jobs/retries.h"
#include "ui/model/workbench.h"
#include "ui/plot/epoch_plot.h"
#include "ui/plot/step_panel.h"
#include "ui/plot/step_plot.h"
#include "ui/runs/event_list.h"
#include "ui/settings/model_panel.h"
#include "ui/settings/reading_panel.h"
#include "ui/settings/search_panel.h"
#include "ui/settings/training_panel.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QScrollArea>
#include <QTabBar>

namespace astarscope::ui {
namespace {

QWidget* together(QBoxLayout::Direction direction, std::initializer_list<QWidget*> views)
{
    auto* const whole = new QWidget;
    auto* const layout = new QBoxLayout(direction, whole);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    for (QWidget* view : views)
        layout->addWidget(view);
    return whole;
}

QWidget* scrolling(QWidget* view)
{
    auto* const area = new QScrollArea;
    view->setContentsMargins(6, 6, 6, 6);
    area->setWidget(view);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

} // namespace

Docks::Docks(QMainWindow& window, Workbench& workbench)
    : QObject(&window),
      m_window(window),
      m_workbench(workbench),
      m_stepPlot(new StepPlot(workbench.session, workbench.player))
{
    window.setDockNestingEnabled(true);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    addSettings();
    addPlots();
    m_memory = add(tr("At the cursor"), new MemoryPanel(workbench.session));
    auto* const events = new EventList(workbench.session, workbench.player);
    m_events = add(tr("Events"), events);
    connect(events, &EventList::remediesWanted, this, &Docks::offerRemedies);
    connect(&workbench.jobs, &JobControl::modeChanged, this, &Docks::suitMode);
}

QDockWidget* Docks::add(const QString& title, QWidget* view)
{
    auto* const dock = new QDockWidget(title, &m_window);
    dock->setObjectName(title + " dock");
    dock->setWidget(view);
    m_all << dock;
    return dock;
}

void Docks::addSettings()
{
    m_maps = add(tr("Maps"), new MapListView(m_workbench.document, m_workbench.maps, m_workbench.jobs,
                                             m_workbench.files));
    auto* const reading = new ReadingPanel(m_workbench.document, m_workbench.notices);
    connect(reading, &ReadingPanel::optionsChosen, &m_workbench.jobs, &JobControl::reread);
    reading->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
    m_search =
        add(tr("Settings"),
            scrolling(together(QBoxLayout::TopToBottom,
                               {new SearchPanel(m_workbench.settings, m_workbench.notices), reading})));
    auto* const training = new TrainingPanel(m_workbench.session, m_workbench.document, m_workbench.settings,
                                             m_workbench.jobs, m_workbench.notices);
    connect(training, &TrainingPanel::exampleWanted, this, [this] { openRetentionExample(m_workbench); });
    m_train = add(tr("Train"), scrolling(training));
    m_model = add(tr("Model"), scrolling(new ModelPanel(m_workbench.inspector, m_workbench.model)));
}

void Docks::addPlots()
{
    const auto epochPlot = [this](EpochPlot::Kind kind) {
        return new EpochPlot(kind, m_workbench.session, m_workbench.player);
    };
    EpochPlot* const memory = epochPlot(EpochPlot::Kind::Memory);
    m_steps = add(tr("Memory per step"), new StepPanel(m_stepPlot));
    m_epochs = add(tr("Memory per epoch"), memory);
    m_loss = add(tr("Loss and scores per epoch"),
                 together(QBoxLayout::LeftToRight,
                          {epochPlot(EpochPlot::Kind::Loss), epochPlot(EpochPlot::Kind::Scores)}));
    connect(m_stepPlot, &StepPlot::viewChanged, memory,
            [this, memory] { memory->setLogMemory(m_stepPlot->scales().logMemory); });
    connect(m_stepPlot, &StepPlot::oomClicked, this, &Docks::offerRemedies);
    connect(memory, &EpochPlot::oomClicked, this, &Docks::offerRemedies);
    connect(&m_workbench.document, &MapDocument::opened, m_stepPlot, &StepPlot::resetView);
    connect(&m_workbench.jobs, &JobControl::runsReplaced, m_stepPlot, [this] {
        if (!m_workbench.jobs.showsDocument())
            m_stepPlot->resetView();
    });
    connect(&m_workbench.jobs, &JobControl::modeChanged, m_stepPlot, &StepPlot::resetView);
}

void Docks::arrange()
{
    for (QDockWidget* dock : m_all) {
        dock->setFloating(false);
        m_window.removeDockWidget(dock);
    }
    m_window.addDockWidget(Qt::LeftDockWidgetArea, m_maps);
    for (QDockWidget* dock : {m_search, m_train, m_model})
        m_window.tabifyDockWidget(m_maps, dock);
    m_window.addDockWidget(Qt::RightDockWidgetArea, m_memory);
    m_window.addDockWidget(Qt::RightDockWidgetArea, m_events);
    m_window.addDockWidget(Qt::BottomDockWidgetArea, m_steps);
    m_window.addDockWidget(Qt::BottomDockWidgetArea, m_epochs);
    // A low window has no room for the loss beneath the epochs.
    const bool isLow = m_window.height() < 900;
    if (isLow)
        m_window.tabifyDockWidget(m_epochs, m_loss);
    else
        m_window.splitDockWidget(m_epochs, m_loss, Qt::Vertical);
    for (QDockWidget* dock : m_all)
        dock->show();
    m_window.resizeDocks({m_maps, m_memory}, {250, isLow ? 310 : 340}, Qt::Horizontal);
    m_window.resizeDocks({m_memory, m_events}, {m_window.height() * 3 / 4, m_window.height() / 5},
                         Qt::Vertical);
    suitMode();
}

void Docks::suitMode()
{
    const bool trains = m_workbench.jobs.mode() == Mode::Train;
    const bool isStacked =
        !m_window.tabifiedDockWidgets(m_epochs).contains(m_loss) && m_window.height() >= 900;
    const bool changes = m_epochs->isHidden() == trains;
    m_loss->setVisible(trains);
    m_epochs->setVisible(trains);
    m_epochs->raise();
    if (trains)
        m_train->show();
    (trains ? m_train : m_maps)->raise();
    if (changes) {
        m_window.resizeDocks({m_steps}, {m_window.height() * (trains && isStacked ? 44 : 35) / 100},
                             Qt::Vertical);
        m_window.resizeDocks({m_steps, m_epochs}, {m_window.width() / 3, m_window.width() / 3},
                             Qt::Horizontal);
        if (trains && isStacked)
            m_window.resizeDocks({m_epochs, m_loss}, {m_window.height() / 4, m_window.height() / 5},
                                 Qt::Vertical);
    }
    for (QTabBar* tabs : m_window.findChildren<QTabBar*>(Qt::FindDirectChildrenOnly))
        tabs->setAccessibleName(tr("Panels"));
}

void Docks::offerRemedies(int run, QPoint globalPosition)
{
    const std::vector<Retry> remedies = retriesFor(m_workbench.session, run, m_workbench.settings.get());
    if (remedies.empty())
        return;
    auto* const menu = new QMenu(&m_window);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Run again so that it fits:"))->setEnabled(false);
    for (const Retry& remedy : remedies)
        menu->addAction(remedy.label, this, [=, this] { m_workbench.jobs.retry(run, remedy.settings); });
    connect(&m_workbench.jobs, &JobControl::runsReplaced, menu, &QMenu::close);
    menu->popup(globalPosition);
}

} // namespace astarscope::ui
