#include "ui/window/screen.h"

#include "ui/common/wording.h"
#include "ui/memory/memory_panels.h"
#include "ui/model/jobs/retries.h"
#include "ui/model/workbench.h"
#include "ui/plot/views/step_panel.h"
#include "ui/plot/views/step_plot.h"
#include "ui/runs/event_list.h"
#include "ui/settings/settings_panels.h"
#include "ui/widgets/eliding_label.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panel_area.h"
#include "ui/widgets/text_box.h"

#include <QMenu>
#include <QToolButton>

namespace astarscope::ui {

Screen::Screen(Workbench& workbench, JobControl& jobs, Inspector& inspector, MapArea::Editing editing)
    : m_workbench(workbench),
      m_jobs(jobs),
      m_inspector(inspector),
      m_title(new ElidingLabel),
      m_maps(new MapArea({jobs, jobs.session(), workbench.document, inspector, workbench.notices, m_mapState},
                         editing)),
      m_panels(new PanelArea)
{
}

Screen::CommonPanels Screen::addCommonPanels()
{
    m_stepPlot = new StepPlot(m_jobs.session(), m_jobs.player());
    auto* const events = new EventList(m_jobs, m_workbench.settings);
    const CommonPanels common{
        m_panels->add("Memory per step", makeStepPanel(m_stepPlot), false),
        m_panels->add("At the cursor", scrolling(makeMemoryPanel(m_jobs.session()))),
        m_panels->add("Events", events),
        m_panels->add("Model", scrolling(makeModelPanel(m_inspector, m_workbench.model)))};
    common.events->setHasContent(false);
    connect(events, &EventList::countChanged, this,
            [common](int count) { common.events->setHasContent(count > 0); });
    refreshWith(m_jobs.session(), this, [this, common] {
        const Session& session = m_jobs.session();
        const Runs runs = session.runs();
        const auto hasSteps = [](const Run* run) { return !run->memory().samples().empty(); };
        // A search that is about to come keeps their room, or the map would jump with every run.
        const bool awaitsSearch = !runs.empty() && m_jobs.showsDocument();
        common.steps->setHasContent(awaitsSearch || std::ranges::any_of(runs, hasSteps));
        common.memory->setHasContent(awaitsSearch ||
                                     (!runs.empty() && (hasSteps(session.focusedRun()) ||
                                                        !session.focusedEntry()->run->epochs().empty())));
    });
    connect(m_stepPlot, &StepPlot::oomClicked, this, &Screen::offerRemedies);
    connect(&m_jobs, &JobControl::runsReplaced, m_stepPlot, [this] {
        if (!m_jobs.showsDocument())
            m_stepPlot->resetView();
    });
    return common;
}

void Screen::assemble(QWidget* fields, const QList<QAction*>& actions, const SharedActions& shared,
                      QWidget* transport, QWidget* headlines)
{
    const QList<QAction*> pinActions = makePinActions();
    m_runActions << actions << shared.stop << pinActions << nullptr << transport->actions();

    m_title->setObjectName("title");
    m_title->setFont(scaled(font(), 1.25, QFont::Bold));
    QBoxLayout* const header =
        makeRow(nullptr, {.margins = {10, 2, 6, 6}, .spacing = 4}, {{m_title, 1}, fields});
    actions.front()->setIcon(iconOnAccent(icons::play));
    actions.front()->setIconVisibleInMenu(false);
    actions.front()->setShortcut(QKeySequence("Ctrl+R"));
    connect(actions.front(), &QAction::triggered, m_maps,
            &MapArea::focusMap); // So that the keys drive the cursor.
    for (QAction* action : actions)
        header->addWidget(makeButton(action, action == actions.front() ? "primary" : "button"));
    header->addWidget(makeButton(shared.stop));
    header->addWidget(makeButton(pinActions.front()));
    header->addWidget(makeButton(shared.exportFigure, "button"));

    makeColumn(this, {.margins = {0, 0, 4, 0}, .spacing = 0}, {header, headlines, {m_panels, 1}});
}

QList<QAction*> Screen::makePinActions()
{
    Session& session = m_jobs.session();
    QAction* const pin = makeAction(this, "&Pin", Qt::Key_P,
                                    [&session](bool isOn) { session.setPinned(session.focus(), isOn); });
    pin->setIcon(iconOf(icons::pin));
    pin->setCheckable(true);
    pin->setToolTip(toolTipOf("Pin (P). Keep the run in focus on show beside the next ones."));
    QAction* const unpin = makeAction(this, "Re&move Pinned Runs", Qt::SHIFT | Qt::Key_P,
                                      [&session] { session.removePinned(); });
    QAction* const next = makeAction(this, "&Next Run", Qt::Key_N, [&session] {
        session.setFocus((session.focus() + 1) % std::max(1, static_cast<int>(session.entries().size())));
    });
    const auto enable = [=, &session] {
        const Session::Entry* const entry = session.focusedEntry();
        pin->setEnabled(entry && (entry->canBePinned() || session.isLive()));
        pin->setChecked(entry && entry->isPinned);
        unpin->setEnabled(std::ranges::any_of(session.entries(), &Session::Entry::isPinned));
    };
    connect(&session, &Session::changed, pin, enable);
    enable();
    return {pin, unpin, next};
}

void Screen::insertErrorBar(QWidget* notices)
{
    const bool isShown = !notices->isHidden();
    static_cast<QVBoxLayout*>(layout())->insertWidget(1, notices);
    notices->setVisible(isShown);
}

void Screen::setTitle(const QString& title)
{
    m_title->setText(title);
}

void Screen::offerRemedies(int run, QPoint globalPosition)
{
    const std::vector<Retry> retries = retriesFor(m_jobs.session(), run, m_workbench.settings.get());
    if (retries.empty())
        return;
    auto* const menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("Run again so that it fits:")->setEnabled(false);
    for (const Retry& retry : retries)
        menu->addAction(retry.label, this, [=, this] { m_jobs.retry(run, retry.settings); });
    connect(&m_jobs, &JobControl::runsReplaced, menu, &QMenu::close);
    menu->popup(globalPosition);
}

} // namespace astarscope::ui
