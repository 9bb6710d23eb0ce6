#include "ui/window/screens.h"

#include "core/profiler/diagnosis.h"
#include "core/profiler/sources/snapshot/snapshot_runs.h"
#include "ui/common/wording.h"
#include "ui/memory/memory_panels.h"
#include "ui/model/workbench.h"
#include "ui/plot/views/epoch_plot.h"
#include "ui/plot/views/step_panel.h"
#include "ui/plot/views/step_plot.h"
#include "ui/runs/mark_list.h"
#include "ui/runs/run_headlines.h"
#include "ui/runs/transport_bar.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panel_area.h"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QStackedWidget>

namespace astarscope::ui {
namespace {

/// The line to change and how, and then the verdict's evidence.
QWidget* makeVerdict(const Session& session)
{
    auto* const panel = withRole("panel", new QWidget);
    QBoxLayout* const column = makeColumn(panel, {.margins = {16, 6, 16, 6}, .spacing = 2});
    const auto addNote = [column](const char* name) {
        QLabel* const note = makeNote();
        note->setObjectName(name);
        note->setTextInteractionFlags(Qt::TextSelectableByMouse);
        column->addWidget(note);
        return note;
    };
    const std::array notes{addNote("fix"), addNote("advice"), withRole("muted", addNote("verdict"))};
    QFont bold = notes[0]->font();
    bold.setBold(true);
    notes[0]->setFont(bold);
    refreshWith(session, panel, [panel, notes, &session] {
        const Session::Entry* const entry = session.focusedEntry();
        panel->setVisible(entry && entry->explanation);
        if (!entry || !entry->explanation)
            return;
        const Explanation& explanation = *entry->explanation;
        const SourceLine place = explanation.toEdit.value_or(SourceLine{});
        notes[0]->setText(place.file.empty() ? QString()
                                             : textOf("Change ", describe(place), "    ", place.source));
        notes[0]->setToolTip(toolTipOf(textOf(place.file)));
        notes[1]->setText(textOf(explanation.remedy));
        notes[2]->setText(textOf(explanation.summary));
        notes[2]->setToolTip(toolTipOf(textOf(joined(describeFigures(explanation.history), " "))));
        for (QLabel* note : notes)
            note->setVisible(!note->text().isEmpty());
    });
    return panel;
}

QWidget* makeDeviceBox(ProfileControl& profiles)
{
    auto* const box = new QComboBox;
    describeField(box, "Device on show", "Whose memory the plot and the table show.");
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    QObject::connect(box, &QComboBox::activated, &profiles, &ProfileControl::chooseDevice);
    refreshWith(profiles.session(), box, [box, &profiles] {
        box->clear();
        for (const auto& [run, explanation] : profiles.devices()) {
            box->addItem(
                textOf(run->start()->deviceId, explanation ? concat(": ", explanation->verdict.title) : ""));
            if (run == profiles.session().focusedEntry()->run)
                box->setCurrentIndex(box->count() - 1);
        }
        box->setVisible(box->count() > 1);
    });
    return box;
}

/// Chooses among the traced batches of the profile in focus.
class PeriodBox final : public QComboBox {
public:
    explicit PeriodBox(ProfileControl& profiles) : m_profiles(profiles)
    {
        describeField(this, "Batch", "Which part of the training the plot and the table show.");
        setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
        setMinimumContentsLength(24);
        connect(this, &QComboBox::activated, this,
                [this](int index) { m_profiles.choose(m_choices.at(index)); });
        refreshWith(profiles.session(), this, [this] { refresh(); });
    }

private:
    void refresh()
    {
        const Session& session = m_profiles.session();
        if (const std::pair now{session.revision(), session.focus()}; std::exchange(m_seen, now) == now)
            return;
        std::vector<PeriodChoice> choices{{}, {.isOfAll = true}};
        QStringList names{"Evidence for the verdict", "What each batch leaves"};
        for (const TracedPeriod& period : session.focusedEntry()
                                              ? tracedPeriodsOf(*session.focusedEntry()->run)
                                              : std::vector<TracedPeriod>()) {
            choices.push_back({false, period.epoch, period.batch, period.end});
            names << capitalised(textOf(period.name()));
        }
        // A growing run only adds to the list, which may be open.
        if (std::mismatch(m_choices.begin(), m_choices.end(), choices.begin(), choices.end()).first !=
            m_choices.end())
            clear();
        addItems(names.mid(count()));
        m_choices = std::move(choices);
        const PeriodChoice& chosen = m_profiles.choice();
        if (chosen.epoch > 0 && chosen.batch == 0) {
            setPlaceholderText(textOf("Epoch ", chosen.epoch));
            setCurrentIndex(-1);
        } else {
            setCurrentIndex(
                static_cast<int>((std::ranges::find(m_choices, chosen) - m_choices.begin()) % count()));
        }
        setVisible(count() > 2);
    }

    ProfileControl& m_profiles;
    std::vector<PeriodChoice> m_choices;
    std::pair<std::int64_t, int> m_seen{-1, 0};
};

QWidget* makeWelcome()
{
    QLabel* const note = withRole(
        "panel",
        makeNote("Find the line of your own PyTorch code that keeps the memory. Record it with\n\n"
                 "python -m astarscope profile --run run.jsonl train.py\n\n"
                 "and open run.jsonl here, even while it grows. PyTorch's memory snapshots open too.\n"
                 "Open two files to compare them, or press Example."));
    note->setObjectName("profileWelcome");
    note->setTextInteractionFlags(Qt::TextSelectableByMouse);
    note->setAlignment(Qt::AlignCenter);
    return note;
}

QList<QAction*> makeActions(Screen* screen, Workbench& workbench)
{
    auto* const example = new QAction("E&xample", screen);
    example->setToolTip("A small training, before and after its search is made sparse. (Ctrl+R)");
    QObject::connect(example, &QAction::triggered, &workbench.examples, &Examples::openProfile);

    Session& session = workbench.profiles.session();
    auto* const compare = new QAction(iconOf(icons::sideBySide), "&Compare With…", screen);
    compare->setToolTip("Pin the profile in focus, and open another beside it.");
    QObject::connect(compare, &QAction::triggered, screen, [=, &workbench, &session] {
        askToOpen(screen, "Compare With", "Runs and snapshots (*.jsonl *.pickle *.pkl)",
                  [&workbench, &session](const QStringList& paths) {
                      if (session.focusedEntry())
                          session.setPinned(session.focus(), true);
                      workbench.files.open(paths);
                  });
    });
    refreshWith(session, compare, [compare, &session] {
        compare->setEnabled(session.focusedEntry() && session.focusedEntry()->canBePinned());
    });
    return {example, compare};
}

} // namespace

Screen* makeProfileScreen(Workbench& workbench, const Screen::SharedActions& shared)
{
    auto* const screen = new Screen(workbench, workbench.profiles, workbench.idleInspector);
    PanelArea& area = screen->panels();
    Session& session = workbench.profiles.session();
    Player& player = workbench.profiles.player();
    auto* const transport = makeTransportBar(session, player, TransportUse::Profiles);
    auto* const markList = new MarkList(session, player);
    const ProfilePlots plots(session, player);
    screen->setStepPlot(plots.leading);
    auto* const centre = new QStackedWidget;
    centre->addWidget(makeWelcome());
    centre->addWidget(withRole("panel", above(plots.panel, transport)));
    area.setCentralWidget(centre);
    Panel* const lines = area.add("Lines", makeLineTable(session), false);
    Panel* const epochs = area.add("Epochs", makeTrainingPlots(session, player));
    Panel* const map = area.add("Search", &screen->maps());
    Panel* const segments = area.add("At the cursor", scrolling(makeSnapshotPanel(session)));
    Panel* const marks = area.add("Events", markList);
    marks->setHasContent(false);
    screen->mapState().showSideBySide();

    QObject::connect(markList, &MarkList::countChanged, screen,
                     [=](int count) { marks->setHasContent(count > 0); });
    for (const Panel* panel : {lines, epochs})
        QObject::connect(panel, &Panel::appeared, lines, &QWidget::raise, Qt::QueuedConnection);
    QObject::connect(&workbench.profiles, &JobControl::runsReplaced, screen,
                     [=] { screen->stepPlot().resetView(); });
    refreshWith(session, screen, [=, &session] {
        const Runs runs = session.runs();
        centre->setCurrentIndex(runs.empty() ? 0 : 1);
        transport->setEnabled(session.lastPosition() > 0);
        lines->setHasContent(
            std::ranges::any_of(runs, [](const Run* run) { return run->lines() != nullptr; }));
        epochs->setHasContent(std::ranges::any_of(session.trainings(),
                                                  [](const Run* run) { return run->epochs().size() > 1; }));
        map->setHasContent(
            std::ranges::any_of(runs, [](const Run* run) { return run->search().has_value(); }));
        segments->setHasContent(!runs.empty() && snapshotOf(*session.focusedRun()));
        const Run* const whole = runs.empty() ? nullptr : session.focusedEntry()->run.get();
        screen->setTitle(!whole              ? "Profile"
                         : whole->training() ? textOf(whole->training()->data)
                                             : session.namedRuns()[session.focus()].name);
    });
    screen->assemble(inRow({makeDeviceBox(workbench.profiles), new PeriodBox(workbench.profiles)}),
                     makeActions(screen, workbench), shared, transport,
                     above(new RunHeadlines(workbench.profiles, workbench.settings), makeVerdict(session)));
    area.arrangeBy([=, &area] {
        area.dock(Qt::BottomDockWidgetArea, {lines, epochs});
        for (Panel* panel : {map, segments, marks}) {
            area.dock(Qt::RightDockWidgetArea, {panel});
            area.prefer(panel, Qt::Horizontal, 0.25, 280, 460);
        }
        for (Panel* panel : {lines, marks})
            area.prefer(panel, Qt::Vertical, 0.4, 160, 400);
    });
    return screen;
}

} // namespace astarscope::ui
