#include "ui/map/map_area.h"

#include "ui/common/wording.h"
#include "ui/map/map_legend.h"
#include "ui/map/map_view.h"
#include "ui/model/jobs/inspector.h"
#include "ui/model/jobs/job_control.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"

#include <QActionGroup>
#include <QMenu>
#include <QPainter>
#include <QSpinBox>
#include <QToolButton>

#include <numbers>

namespace astarscope::ui {
namespace {

using Values = MapState::Values;

class LegendBar final : public QWidget {
public:
    explicit LegendBar(std::span<MapView* const> views) : m_views(views)
    {
        setFixedHeight(fontMetrics().height() + 4);
    }

    void forgetMap() { m_map = nullptr; }

private:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        std::optional<MapScene> scene = m_views.front()->scene();
        for (const MapView* view : m_views) {
            if (const std::optional<MapScene> other = view->scene();
                view->isVisible() && other && other->showsCoarseGraph())
                scene = other;
        }
        if (!scene)
            return;
        if (std::exchange(m_map, scene->map) != scene->map)
            m_rare = RareCells::in(*scene->map);
        scene->colours = &colours();
        const QFont small = scaled(font(), 0.93);
        QPainter painter(this);
        layOutSymbols(*scene, m_rare, small, rect()).paint(painter, small);
    }

    std::span<MapView* const> m_views;
    const OccupancyMap* m_map = nullptr; ///< Only compared: it says for which map the rare cells are known.
    RareCells m_rare;
};

QBoxLayout* makeStrip(const QList<QAction*>& actions)
{
    QBoxLayout* const strip = makeColumn(nullptr, {.margins = {5, 6, 5, 0}, .spacing = 2});
    for (QAction* action : actions)
        strip->addWidget(makeButton(action), 0, Qt::AlignHCenter);
    return strip;
}

} // namespace

MapArea::MapArea(const MapContext& context, Editing editing) : m_context(context), m_grid(new QGridLayout)
{
    for (std::size_t index = 0; index < m_views.size(); ++index) {
        MapView* const view = m_views.at(index) = new MapView(context);
        view->setParent(this);
        view->setPeers(m_views);
        view->setAccessibleName(index == 0 ? "Map" : textOf("Map ", index + 1));
        handleInputOf(*view, context);
    }
    auto* const legend = new LegendBar(m_views);
    QBoxLayout* const row = makeRow(this, {.margins = {0, 2, 0, 0}, .spacing = 0});
    if (editing == Editing::Offered)
        row->addLayout(makeTools());
    row->addLayout(makeColumn(nullptr, {}, {{m_grid, 1}, legend}), 1);
    row->addLayout(makeViewButtons());

    const auto show = [this, legend] {
        refresh();
        legend->update();
    };
    observe(show);
    connect(&context.session, &Session::changed, this, show);
    connect(&context.jobs, &JobControl::runsReplaced, legend, [legend] { legend->forgetMap(); });
}

void MapArea::focusMap()
{
    m_views[0]->setFocus();
}

void MapArea::observe(const std::function<void()>& show)
{
    connect(&m_context.state, &MapState::changed, this, show);
    show();
}

QLayout* MapArea::makeTools()
{
    auto* const group = new QActionGroup(this);
    const auto add = [&](Tool tool, Icon icon, const QString& text, Qt::Key key, const QString& help) {
        QAction* const action = group->addAction(iconOf(icon), text);
        action->setCheckable(true);
        action->setShortcut(key);
        action->setToolTip(
            toolTipOf(action->iconText() + " (" + action->shortcut().toString() + "). " + help));
        connect(action, &QAction::triggered, this,
                [this, tool] { m_context.state.change([&](Values& values) { values.tool = tool; }); });
        observe([=, this] { action->setChecked(m_context.state->tool == tool); });
    };
    add(Tool::Inspect, icons::inspect, "&Inspect", Qt::Key_I,
        "Click a cell to go to the step that expands it, or Ctrl-click to play until then. Drag the "
        "start, the goal, or the map itself.");
    add(Tool::Start, icons::start, "&Start", Qt::Key_S, "Click to place the start.");
    add(Tool::Goal, icons::goal, "&Goal", Qt::Key_G, "Click to place the goal.");
    add(Tool::Wall, icons::wall, "&Wall", Qt::Key_W, "Drag to paint walls.");
    add(Tool::Cost, icons::cost, "&Cost", Qt::Key_C, "Drag to paint ground that costs more to cross.");
    add(Tool::Erase, icons::erase, "&Erase", Qt::Key_E, "Drag to erase walls and costs.");
    m_toolActions = group->actions();
    connect(&m_context.jobs, &JobControl::runsReplaced, this, [this] {
        for (QAction* action : m_toolActions.mid(1))
            action->setEnabled(m_context.jobs.showsDocument());
        if (!m_context.jobs.showsDocument())
            m_toolActions.front()->trigger();
    });

    const auto makeNumber = [this](const QString& name, const QString& help, int lowest,
                                   int Values::*member) {
        auto* const box = new QSpinBox(this);
        box->setRange(lowest, 99);
        box->setValue(m_context.state.get().*member);
        box->setButtonSymbols(QSpinBox::NoButtons);
        box->setAlignment(Qt::AlignCenter);
        box->setFixedWidth(fontMetrics().horizontalAdvance("×99") + 14);
        describeField(box, name, help);
        connect(box, &QSpinBox::valueChanged, this, [this, member](int value) {
            m_context.state.change([&](Values& values) { values.*member = value; });
        });
        return box;
    };
    QSpinBox* const brush = makeNumber("Brush", "The brush's width in cells.", 1, &Values::brush);
    QSpinBox* const cost =
        makeNumber("Painted cost", "What a painted cell costs; a free one costs 1.", 2, &Values::cost);
    cost->setPrefix("×");
    observe([=, this] {
        brush->setVisible(m_context.state->tool >= Tool::Wall);
        cost->setVisible(m_context.state->tool == Tool::Cost);
    });

    QBoxLayout* const strip = makeStrip(m_toolActions);
    strip->addWidget(brush);
    strip->addWidget(cost);
    strip->addStrut(brush->minimumWidth()); // So that the map holds still when the brush appears.
    strip->addStretch();
    return strip;
}

QAction* MapArea::makeLayersAction()
{
    auto* const menu = new QMenu("&Layers", this);
    menu->setIcon(iconOf(icons::layers));
    for (const auto& [text, member] :
         {std::pair{"&History", &Layers::history}, std::pair{"&Frontier", &Layers::frontier},
          std::pair{"&Path", &Layers::path}, std::pair{"&Coarse Graph", &Layers::coarseGraph},
          std::pair{"Picture or &Terrain", &Layers::picture},
          std::pair{"&Demonstration", &Layers::demonstration}}) {
        QAction* const action = menu->addAction(text, this, [this, isShown = member](bool isOn) {
            m_context.state.change([&](Values& values) { values.layers.*isShown = isOn; });
        });
        action->setCheckable(true);
        observe([this, action, isShown = member] { action->setChecked(m_context.state->layers.*isShown); });
    }
    menu->addSeparator();
    auto* const group = new QActionGroup(this);
    for (const Field field : enumValues<Field>()) {
        QAction* const action =
            menu->addAction(titleOf(field), Qt::Key_0 + static_cast<int>(field), this, [this, field] {
                m_context.inspector.setRequest({}); // Its plane would cover the field.
                m_context.state.change([&](Values& values) { values.layers.field = field; });
            });
        action->setCheckable(true);
        group->addAction(action);
        observe([=, this] { action->setChecked(m_context.state->layers.field == field); });
    }
    return menu->menuAction();
}

QLayout* MapArea::makeViewButtons()
{
    m_viewActions << makeLayersAction();
    const auto add = [&](Icon icon, const QString& text, const QList<QKeySequence>& keys, const auto& slot) {
        QAction* const action = m_viewActions.emplaceBack(makeAction(this, text, {}, slot));
        action->setIcon(iconOf(icon));
        action->setShortcuts(keys);
        return action;
    };
    QAction* const both = add(icons::sideBySide, "Side &by Side", {Qt::Key_B}, [this](bool isOn) {
        m_context.state.change([&](Values& values) { values.isSideBySide = isOn; });
    });
    both->setCheckable(true);
    both->setToolTip(
        toolTipOf("Side by side (B). Show up to four runs under one cursor: choose Both, or pin a run."));
    observe([=, this] { both->setChecked(m_context.state->isSideBySide); });
    refreshWith(m_context.session, both,
                [=, this] { both->setEnabled(m_context.session.entries().size() > 1); });
    add(icons::zoomIn, "Zoom &In", {QKeySequence::ZoomIn, QKeySequence("Ctrl+=")},
        [this] { m_views[0]->zoom(std::numbers::sqrt2); });
    add(icons::zoomOut, "Zoom &Out", {QKeySequence::ZoomOut},
        [this] { m_views[0]->zoom(1 / std::numbers::sqrt2); });
    add(icons::fit, "&Fit the Map", {QKeySequence("Ctrl+0")}, [this] { m_context.state.fitMap(); });

    QBoxLayout* const strip = makeStrip(m_viewActions);
    strip->addStretch();
    return strip;
}

void MapArea::refresh()
{
    const Session& session = m_context.session;
    const NamedRuns runs = session.namedSteps();
    const int count = m_context.state->isSideBySide
                          ? std::clamp(static_cast<int>(runs.size()), 1, static_cast<int>(m_views.size()))
                          : 1;
    const int first =
        count == 1 ? session.focus() : std::min(session.focus(), static_cast<int>(runs.size()) - count);
    for (int side = 0; side < count; ++side) {
        const int index = first + side;
        if (runs.empty()) {
            m_views.at(side)->showEntry(index, {}, {}, false);
            continue;
        }
        const Run& run = *runs[index].run;
        QString heading;
        if (count > 1)
            heading = runs[index].name +
                      textOf(": ", counted(std::min(run.forwardSteps(), session.uncovered()), "step"),
                             coarseNodesOf(run));
        else if (run.origin())
            heading = textOf("Epoch ", run.origin()->epoch, ": ", run.search()->start().mapName,
                             run.origin()->maps > 1 ? concat(", in a chunk of ", run.origin()->maps) : "");
        m_views.at(side)->showEntry(index, heading, colours().ofRun(*runs[index].colour),
                                    count > 1 && index == session.focus());
    }
    arrangeViews(count);
}

/// In as many columns as make the maps largest.
void MapArea::arrangeViews(int count)
{
    const std::optional<MapScene> scene = m_views[0]->scene();
    const GridSize size = scene ? scene->map->size : GridSize{1, 1};
    const auto cellWidthIn = [&](int columns) {
        const int rows = (count + columns - 1) / columns;
        return std::min((width() - 80.0) / columns / size.width,
                        ((height() - 20.0) / rows - 35) / size.height);
    };
    int columns = 1;
    for (int more = 2; more <= count; ++more)
        columns = cellWidthIn(more) > cellWidthIn(columns) ? more : columns;
    if (std::exchange(m_arrangement, {count, columns}) == std::pair(count, columns))
        return;
    for (int side = 0; side < std::ssize(m_views); ++side) {
        m_grid->removeWidget(m_views.at(side));
        if (side < count)
            m_grid->addWidget(m_views.at(side), side / columns, side % columns);
        m_views.at(side)->setVisible(side < count);
    }
}

void MapArea::resizeEvent(QResizeEvent* /*event*/)
{
    refresh();
}

} // namespace astarscope::ui
