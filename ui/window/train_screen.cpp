#include "ui/window/screens.h"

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

QWidget* makeCentre(Screen* screen, Workbench& workbench)
{
    Session& session = workbench.training.session();
    auto* const data = withRole("panel", makeDataView(workbench.data));
    auto* const plots = withRole("panel", makeTrainingPlots(session, workbench.training.player()));
    for (EpochPlot* plot : plots->findChildren<EpochPlot*>()) {
        QObject::connect(plot, &EpochPlot::oomClicked, screen, &Screen::offerRemedies);
        QObject::connect(&screen->stepPlot(), &StepPlot::viewChanged, plot,
                         [=] { plot->setLogMemory(screen->stepPlot().scales().logMemory); });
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
    QObject::connect(&workbench.training, &JobControl::runsReplaced, tabs,
                     [=] { tabs->setCurrentWidget(plots); });
    QObject::connect(&workbench.settings, &SettingsStore::changed, tabs,
                     [=, &workbench](const Settings& old) {
                         if (old.training.data != workbench.settings.get().training.data &&
                             !workbench.training.isRunning() && workbench.mode.get() == Mode::Train)
                             tabs->setCurrentWidget(data);
                     });
    const auto watch = [=, &workbench] {
        workbench.data.setWatched(workbench.mode.get() == Mode::Train && tabs->currentWidget() == data);
    };
    QObject::connect(tabs, &QTabWidget::currentChanged, data, watch, Qt::QueuedConnection);
    QObject::connect(&workbench.mode, &ModeSwitch::changed, data, watch, Qt::QueuedConnection);
    return tabs;
}

QList<QAction*> makeActions(Screen* screen, Workbench& workbench)
{
    TrainingControl& training = workbench.training;
    auto* const start = new QAction("St&art", screen);
    auto* const pause = new QAction(iconOf(icons::pause), "Pa&use Training", screen);
    auto* const resume = new QAction(iconOf(icons::resume), "Resum&e", screen);
    start->setToolTip("Train from new weights. (Ctrl+R)");
    pause->setIconText("Pause");
    pause->setToolTip("Wait after the batch at hand, until this is pressed again.");
    pause->setCheckable(true);
    resume->setToolTip("Go on from the last whole epoch in the folder.");
    QObject::connect(start, &QAction::triggered, &training, &TrainingControl::run);
    QObject::connect(pause, &QAction::triggered, &training, &TrainingControl::setPaused);
    QObject::connect(resume, &QAction::triggered, &training, &TrainingControl::resume);

    const auto enable = [=, &training] {
        pause->setEnabled(training.state() >= State::Running);
        pause->setChecked(training.state() == State::Paused);
        resume->setEnabled(training.state() == State::Idle && training.canResume());
    };
    QObject::connect(&training, &JobControl::runningChanged, screen, enable);
    QObject::connect(&workbench.settings, &SettingsStore::changed, screen, enable);
    enable();
    return {start, resume, pause};
}

} // namespace

Screen* makeTrainScreen(Workbench& workbench, const Screen::SharedActions& shared)
{
    auto* const screen = new Screen(workbench, workbench.training, workbench.trainingInspector);
    PanelArea& area = screen->panels();
    const Screen::CommonPanels common = screen->addCommonPanels();
    TrainingControl& training = workbench.training;
    QWidget* const fields = makeTrainingPanel(workbench.settings, workbench.document, workbench.notices,
                                              [&workbench] { workbench.examples.openRetention(); });
    Panel* const form = area.add("Training", scrolling(fields));
    auto* const transport = makeTransportBar(training.session(), training.player(), TransportUse::Trainings);
    Panel* const search = area.add("Hardest search", above(&screen->maps(), transport));
    area.setCentralWidget(makeCentre(screen, workbench));

    const auto refresh = [=, &workbench] {
        const Runs runs = workbench.training.session().runs();
        const bool hasSearch =
            std::ranges::any_of(runs, [](const Run* run) { return run->search().has_value(); });
        search->setHasContent(hasSearch);
        common.model->setHasContent(hasSearch);
        screen->setTitle(titleOf(workbench));
    };
    refreshWith(training.session(), screen, refresh);
    QObject::connect(&workbench.settings, &SettingsStore::changed, screen, refresh);
    QObject::connect(common.model, &Panel::appeared, form, &QWidget::raise, Qt::QueuedConnection);

    auto* const headlines = new RunHeadlines(training, workbench.settings,
                                             [&training](auto& rows) { addProgress(rows, training); });
    headlines->addForecasts(training.forecaster(), "Train with these settings");
    screen->assemble(makeJobFields(workbench.settings, workbench.devices, workbench.notices),
                     makeActions(screen, workbench), shared, transport,
                     above(makeProgressBar(training.session()), headlines));
    area.arrangeBy([=, &area] {
        area.dock(Qt::LeftDockWidgetArea, {form, common.model});
        area.dock(Qt::RightDockWidgetArea, {search});
        area.dock(Qt::RightDockWidgetArea, {common.steps, common.memory, common.events});
        area.prefer(form, Qt::Horizontal, 0.17, 250, 300);
        area.prefer(search, Qt::Horizontal, 0.3, 370, 560);
        area.prefer(search, Qt::Vertical, 0.5, 240, 480);
    });
    return screen;
}

} // namespace astarscope::ui
