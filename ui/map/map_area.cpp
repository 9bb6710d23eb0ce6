#include "ui/map/map_area.h"

#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/map/map_input.h"
#include "ui/map/map_view.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/jobs/inspector.h"
#include "ui/model/jobs/job_control.h"
#include "ui/model/runs/player.h"
#include "ui/model/runs/session.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QMenu>
#include <QSpinBox>
#include <QToolBar>
#include <QToolButton>

#include <numbers>

namespace astarscope::ui {
namespace {

/// Beside it goes the first earlier run of the same engine, if any, so that the two differ in one thing.
std::array<int, 2> pairWith(const Runs& runs, int right)
{
    const auto engineOf = [](const Run* run) {
        return run->search() ? std::optional(run->search()->start().options.engine) : std::nullopt;
    };
    for (int left = 0; left < right; ++left) {
        if (engineOf(runs[left]) == engineOf(runs[right]))
            return {left, right};
    }
    return {0, right};
}

} // namespace

using Values = MapState::Values;

MapArea::MapArea(Session& session, Player& player, MapDocument& document, Inspector& inspector,
                 JobControl& jobs, Notices& notices, MapState& state)
    : m_session(session),
      m_inspector(inspector),
      m_jobs(jobs),
      m_state(state),
      m_views{new MapView(session, document, jobs, inspector, state),
              new MapView(session, document, jobs, inspector, state)}
{
    auto* const bar = new QToolBar(tr("Map tools"));
    addTools(*bar);
    bar->addSeparator();
    addLayers(*bar);
    bar->addSeparator();
    addZoom(*bar);

    auto* const row = new QHBoxLayout;
    for (MapView* view : m_views) {
        new MapInput(*view, session, player, document, inspector, notices, state);
        row->addWidget(view);
    }
    m_views[0]->setAccessibleName(tr("Map"));
    m_views[1]->setAccessibleName(tr("Second map"));
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(bar);
    column->addLayout(row, 1);

    keepUp([this] { refresh(); });
    connect(&session, &Session::changed, this, &MapArea::refresh);
    connect(&document, &MapDocument::opened, this, [this](bool isSameFile) {
        if (!isSameFile)
            m_state.change([](Values& values) { values.camera.reset(); });
    });
}

void MapArea::focusMap()
{
    m_views[0]->setFocus();
}

void MapArea::keepUp(const std::function<void()>& show)
{
    connect(&m_state, &MapState::changed, this, show);
    show();
}

void MapArea::addTools(QToolBar& bar)
{
    auto* const group = new QActionGroup(this);
    const auto add = [&](Tool tool, const QString& text, Qt::Key key, const QString& help) {
        QAction* const action = group->addAction(text);
        action->setCheckable(true);
        action->setShortcut(key);
        action->setToolTip(toolTipOf(help + " (" + action->shortcut().toString() + ")"));
        connect(action, &QAction::triggered, this,
                [this, tool] { m_state.change([&](Values& values) { values.tool = tool; }); });
        keepUp([=, this] { action->setChecked(m_state->tool == tool); });
    };
    add(Tool::Inspect, tr("&Inspect"), Qt::Key_I,
        tr("Click a cell to go to the step that expands it, or Ctrl-click to play until then. Drag the "
           "start, the goal, or the map itself."));
    add(Tool::Start, tr("&Start"), Qt::Key_S, tr("Click to place the start."));
    add(Tool::Goal, tr("&Goal"), Qt::Key_G, tr("Click to place the goal."));
    add(Tool::Wall, tr("&Wall"), Qt::Key_W, tr("Drag to paint walls."));
    add(Tool::Erase, tr("&Erase"), Qt::Key_E, tr("Drag to erase walls."));
    m_toolActions = group->actions();
    bar.addActions(m_toolActions);

    auto* const brush = new QSpinBox;
    brush->setRange(1, 99);
    brush->setAccessibleName(tr("Brush"));
    brush->setToolTip(tr("The brush's width in cells"));
    connect(brush, &QSpinBox::valueChanged, this,
            [this](int width) { m_state.change([&](Values& values) { values.brush = width; }); });
    QAction* const brushPlace = bar.addWidget(brush);
    keepUp([=, this] { brushPlace->setVisible(m_state->tool >= Tool::Wall); });
    connect(&m_jobs, &JobControl::runsReplaced, this, [this] {
        for (QAction* action : m_toolActions.mid(1))
            action->setEnabled(m_jobs.showsDocument());
        if (!m_jobs.showsDocument())
            m_toolActions.front()->trigger();
    });
}

void MapArea::addLayers(QToolBar& bar)
{
    auto* const menu = new QMenu(tr("&Layers"), this);
    for (const auto& [text, member] :
         {std::pair{tr("&History"), &Layers::history}, std::pair{tr("&Frontier"), &Layers::frontier},
          std::pair{tr("&Path"), &Layers::path}}) {
        QAction* const action = menu->addAction(text, this, [this, isShown = member](bool isOn) {
            m_state.change([&](Values& values) { values.layers.*isShown = isOn; });
        });
        action->setCheckable(true);
        keepUp([this, action, isShown = member] { action->setChecked(m_state->layers.*isShown); });
    }
    menu->addSeparator();
    auto* const group = new QActionGroup(this);
    for (const Field field : enumValues<Field>()) {
        QAction* const action =
            menu->addAction(titleOf(field), Qt::Key_0 + static_cast<int>(field), this, [this, field] {
                m_inspector.setRequest({}); // Its plane would cover the field.
                m_state.change([&](Values& values) { values.layers.field = field; });
            });
        action->setCheckable(true);
        group->addAction(action);
        keepUp([=, this] { action->setChecked(m_state->layers.field == field); });
    }
    bar.addAction(menu->menuAction());
    qobject_cast<QToolButton*>(bar.widgetForAction(menu->menuAction()))
        ->setPopupMode(QToolButton::InstantPopup);

    QAction* const both = bar.addAction(tr("Side &by Side"), Qt::Key_B, this, [this](bool isOn) {
        m_state.change([&](Values& values) { values.isSideBySide = isOn; });
    });
    both->setCheckable(true);
    both->setToolTip(toolTipOf(
        tr("Show two runs under one cursor. Choose Both for the engine or the costs, or pin a run. (B)")));
    keepUp([=, this] { both->setChecked(m_state->isSideBySide); });
    refreshWith(m_session, both, [=, this] { both->setEnabled(m_session.entries().size() > 1); });
    m_viewActions << menu->menuAction() << both;
}

void MapArea::addZoom(QToolBar& bar)
{
    const auto add = [&](const QString& text, const QString& symbol, const QList<QKeySequence>& keys,
                         const auto& slot) {
        QAction* const action = bar.addAction(text, this, slot);
        action->setToolTip(action->iconText());
        action->setIconText(symbol);
        action->setShortcuts(keys);
        bar.widgetForAction(action)->setAccessibleName(action->toolTip());
        m_viewActions << action;
    };
    add(tr("Zoom &Out"), "−", {QKeySequence::ZoomOut}, [this] { m_views[0]->zoom(1 / std::numbers::sqrt2); });
    add(tr("Zoom &In"), "+", {QKeySequence::ZoomIn, QKeySequence("Ctrl+=")},
        [this] { m_views[0]->zoom(std::numbers::sqrt2); });
    add(tr("&Fit the Map"), tr("Fit"), {QKeySequence("Ctrl+0")},
        [this] { m_state.change([](Values& values) { values.camera.reset(); }); });
}

void MapArea::refresh()
{
    const Session& session = m_session;
    const Runs runs = session.runs();
    const QStringList names = nameRuns(runs);
    const bool showsTwo = m_state->isSideBySide && runs.size() > 1;
    // The pair stays as it is while the focus moves within it.
    std::array shown{m_views[0]->entry(), m_views[1]->entry()};
    if (!showsTwo)
        shown = {session.focus(), session.focus()};
    else if (shown[0] >= shown[1] || shown[1] >= std::ssize(runs) || session.focus() != shown[0])
        shown = pairWith(runs, std::max(session.focus(), 1));

    for (const std::size_t side : {0, 1}) {
        const int index = shown.at(side);
        QString heading = runs.size() > 1 ? capitalised(names[index]) : QString();
        if (!runs.empty() && runs[index]->origin())
            heading =
                describeOrigin(*runs[index]->origin()) + textOf(": ", runs[index]->search()->start().mapName);
        else if (showsTwo)
            heading += textOf(": ", counted(runs[index]->forwardSteps(), "step"));
        m_views.at(side)->showEntry(index, heading, showsTwo && index == session.focus());
    }
    m_views[1]->setVisible(showsTwo);
}

} // namespace astarscope::ui
