#include "ui/window/train_screen.h"

#include "ui/common/wording.h"
#include "ui/map/data_view.h"
#include "ui/model/workbench.h"
#include "ui/plot/views/epoch_plot.h"
#include "ui/plot/views/step_plot.h"
#include "ui/runs/run_headlines.h"
#include "ui/runs/transport_bar.h"
#include "ui/settings/settings_panels.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panel_area.h"

#include <QAction>
#include <QProgressBar>
#include <QTabBar>
#include <QTabWidget>

namespace astarscope::ui {
namespace {

using State = TrainingControl::State;

/// What only the control knows of the training under way.
void addProgress(std::vector<HeadlineBoard::Row>& rows, const TrainingControl& training)
{
    if (training.state() == State::Reading)
        rows.push_back({"Next", {}, {Tone::Busy, "Reading the data"}});
    if (training.state() < State::Running || rows.empty())
        return;
    Headline& headline = rows.back().headline;
    if (training.state() == State::Paused)
        headline.outcome = "Paused";
    else if (training.secondsLeft())
        headline.figures.push_back({textOf(formatDuration(*training.secondsLeft())), "left"});
}

double shareDoneOf(const Run& run)
{
    const BatchEnd batch = run.batches().empty() ? BatchEnd{.epoch = 1} : run.batches().back();
    const double done =
        std::max<double>(run.epochs().empty() ? 0 : run.epochs().back().epoch,
                         batch.batches > 0 ? batch.epoch - 1 + 1.0 * batch.batch / batch.batches : 0);
    return run.training()->epochs > 0 ? std::min(1.0, done / run.training()->epochs) : 0;
}

QWidget* makeProgressBar(const Session& session)
{
    auto* const bar = new QProgressBar;
    bar->setAccessibleName("Progress");
    bar->setTextVisible(false);
    bar->setRange(0, 1000);
    refreshWith(session, bar, [bar, &session] {
        const Runs trainings = session.trainings();
        bar->setVisible(!trainings.empty() && !trainings.back()->end());
        bar->setValue(trainings.empty() ? 0 : qRound(shareDoneOf(*trainings.back()) * bar->maximum()));
    });
    return bar;
}

QString titleOf(const Workbench& workbench)
{
    const Runs trainings = workbench.training.session().trainings();
    const std::string& chosen = workbench.settings.get().training.data;
    if (chosen.empty() && (trainings.empty() || workbench.training.session().entries().back().wasMadeHere))
        return titleOfData({});
    const std::string& data = trainings.empty() ? chosen : trainings.back()->training()->data;
    return data.empty() ? "Training" : titleOfData(data);
}

} // namespace

TrainScreen::TrainScreen(Workbench& workbench, const SharedActions& shared)
    : Screen(workbench, workbench.training, workbench.trainingInspector, MapArea::Editing::NotOffered)
{
    addCommonPanels(workbench.trainingInspector);
    TrainingControl& training = workbench.training;
    QWidget* const form = makeTrainingPanel(workbench.settings, workbench.document, workbench.notices,
                                            [&workbench] { workbench.examples.openRetention(); });
    m_form = panels().add("Training", scrolling(form));
    auto* const transport = makeTransportBar(training.session(), training.player(), TransportUse::Trainings);
    m_search = panels().add("Hardest search", above(&maps(), transport));
    panels().setCentralWidget(makeCentre(workbench));

    const auto refresh = [this, &workbench] {
        const Runs runs = workbench.training.session().runs();
        const bool hasSearch =
            std::ranges::any_of(runs, [](const Run* run) { return run->search().has_value(); });
        m_search->setHasContent(hasSearch);
        common().model->setHasContent(hasSearch);
        setTitle(titleOf(workbench));
    };
    refreshWith(training.session(), this, refresh);
    connect(&workbench.settings, &SettingsStore::changed, this, refresh);
    connect(common().model, &Panel::appeared, m_form, &QWidget::raise, Qt::QueuedConnection);

    auto* const headlines = new RunHeadlines(training, workbench.settings,
                                             [&training](auto& rows) { addProgress(rows, training); });
    headlines->addForecasts(training.forecaster(), "Train with these settings");
    assemble(makeJobFields(workbench.settings, workbench.devices, workbench.notices), makeActions(workbench),
             shared, transport, above(makeProgressBar(training.session()), headlines));
}

QWidget* TrainScreen::makeCentre(Workbench& workbench)
{
    Session& session = workbench.training.session();
    auto* const data = withRole("panel", makeDataView(workbench.data));
    auto* const plots = withRole("panel", makeTrainingPlots(session, workbench.training.player()));
    for (EpochPlot* plot : plots->findChildren<EpochPlot*>()) {
        connect(plot, &EpochPlot::oomClicked, this, &Screen::offerRemedies);
        connect(&stepPlot(), &StepPlot::viewChanged, plot,
                [this, plot] { plot->setLogMemory(stepPlot().scales().logMemory); });
    }

    for (QWidget* page : std::initializer_list<QWidget*>{data, plots})
        page->setAttribute(Qt::WA_StyledBackground);
    auto* const tabs = new QTabWidget;
    tabs->tabBar()->setAccessibleName("Data or progress");
    tabs->addTab(data, "Data");
    tabs->addTab(plots, "Progress");
    tabs->tabBar()->hide();
    refreshWith(session, tabs, [tabs, &session] {
        const bool hasTraining = !session.trainings().empty();
        if (tabs->tabBar()->isHidden() == hasTraining && (hasTraining || session.entries().empty())) {
            tabs->tabBar()->setVisible(hasTraining);
            tabs->setCurrentIndex(hasTraining ? 1 : 0);
        }
    });
    connect(&workbench.training, &JobControl::runsReplaced, tabs, [=] { tabs->setCurrentWidget(plots); });
    connect(&workbench.settings, &SettingsStore::changed, tabs, [=, &workbench](const Settings& old) {
        if (old.training.data != workbench.settings.get().training.data && !workbench.training.isRunning() &&
            workbench.mode.get() == Mode::Train)
            tabs->setCurrentWidget(data);
    });
    const auto watch = [=, &workbench] {
        workbench.data.setWatched(workbench.mode.get() == Mode::Train && tabs->currentWidget() == data);
    };
    connect(tabs, &QTabWidget::currentChanged, data, watch, Qt::QueuedConnection);
    connect(&workbench.mode, &ModeSwitch::changed, data, watch, Qt::QueuedConnection);
    return tabs;
}

QList<QAction*> TrainScreen::makeActions(Workbench& workbench)
{
    TrainingControl& training = workbench.training;
    auto* const start = new QAction("St&art", this);
    auto* const pause = new QAction(iconOf(icons::pause), "Pa&use Training", this);
    auto* const resume = new QAction(iconOf(icons::resume), "Resum&e", this);
    start->setToolTip("Train from new weights. (Ctrl+R)");
    pause->setIconText("Pause");
    pause->setToolTip("Wait after the batch at hand, until this is pressed again.");
    pause->setCheckable(true);
    resume->setToolTip("Go on from the last whole epoch in the folder.");
    connect(start, &QAction::triggered, &training, &TrainingControl::run);
    connect(pause, &QAction::triggered, &training, &TrainingControl::setPaused);
    connect(resume, &QAction::triggered, &training, &TrainingControl::resume);

    const auto enable = [=, &training] {
        pause->setEnabled(training.state() >= State::Running);
        pause->setChecked(training.state() == State::Paused);
        resume->setEnabled(training.state() == State::Idle && training.canResume());
    };
    connect(&training, &JobControl::runningChanged, this, enable);
    connect(&workbench.settings, &SettingsStore::changed, this, enable);
    enable();
    return {start, resume, pause};
}

void TrainScreen::placePanels()
{
    PanelArea& area = panels();
    area.addDockWidget(Qt::LeftDockWidgetArea, m_form);
    area.tabifyDockWidget(m_form, common().model);
    area.addDockWidget(Qt::RightDockWidgetArea, m_search);
    area.addDockWidget(Qt::RightDockWidgetArea, common().steps);
    area.tabifyDockWidget(common().steps, common().memory);
    area.tabifyDockWidget(common().memory, common().events);
    area.prefer(m_form, Qt::Horizontal, 0.17, 250, 300);
    area.prefer(m_search, Qt::Horizontal, 0.3, 370, 560);
    area.prefer(m_search, Qt::Vertical, 0.5, 240, 480);
}

} // namespace astarscope::ui
