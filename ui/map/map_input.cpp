#include "ui/map/map_input.h"

#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/map/map_view.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/jobs/inspector.h"
#include "ui/model/runs/player.h"
#include "ui/model/runs/session.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>

#include <cmath>

namespace astarscope::ui {

MapInput::MapInput(MapView& view, Session& session, Player& player, MapDocument& document,
                   Inspector& inspector, Notices& notices, MapState& state)
    : QObject(&view),
      m_view(view),
      m_session(session),
      m_player(player),
      m_document(document),
      m_inspector(inspector),
      m_notices(notices),
      m_state(state)
{
    view.installEventFilter(this);
    connect(&document, &MapDocument::opened, this, [this] { m_drag.reset(); });
}

bool MapInput::eventFilter(QObject* /*watched*/, QEvent* event)
{
    switch (event->type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
        press(static_cast<QMouseEvent&>(*event));
        return true;
    case QEvent::MouseMove:
        move(static_cast<QMouseEvent&>(*event));
        return true;
    case QEvent::MouseButtonRelease:
        release(static_cast<QMouseEvent&>(*event));
        return true;
    case QEvent::Wheel: {
        const auto& wheel = static_cast<QWheelEvent&>(*event);
        m_view.zoomAbout(wheel.position(), std::exp2(wheel.angleDelta().y() / 240.0));
        return true;
    }
    case QEvent::KeyPress:
        return pressKey(static_cast<QKeyEvent&>(*event));
    case QEvent::ContextMenu:
        showMenu(static_cast<QContextMenuEvent&>(*event).globalPos());
        return true;
    case QEvent::Leave:
        m_view.pointAt(std::nullopt);
        return false;
    default:
        return false;
    }
}

void MapInput::press(const QMouseEvent& event)
{
    move(event);
    const std::optional<Placement> placement = m_view.placement();
    if (!placement || event.button() == Qt::RightButton)
        return;
    m_session.setFocus(m_view.entry());
    m_document.beginGesture();
    const bool edits = event.button() == Qt::LeftButton && m_view.isEditable();
    const std::optional<Tool> marker =
        edits && m_state->tool < Tool::Wall ? markerAt(event.position()) : std::nullopt;
    const Point cell = placement->nearestCell(event.position());
    const Tool tool = marker.value_or(edits && m_view.pointedCell() ? m_state->tool : Tool::Inspect);
    m_drag =
        Drag{.tool = tool, .position = event.position(), .cell = cell, .holdsMarker = marker.has_value()};
    if (!marker && tool != Tool::Inspect)
        apply(tool, cell, cell);
}

void MapInput::move(const QMouseEvent& event)
{
    const std::optional<Placement> placement = m_view.placement();
    if (!placement)
        return;
    const Point cell = placement->nearestCell(event.position());
    m_view.pointAt(placement->rect().contains(event.position()) ? std::optional(cell) : std::nullopt);
    if (!m_drag) {
        const bool canGrab = m_view.isEditable() && m_state->tool < Tool::Wall && markerAt(event.position());
        m_view.setCursor(canGrab                          ? Qt::OpenHandCursor
                         : m_state->tool == Tool::Inspect ? Qt::ArrowCursor
                                                          : Qt::CrossCursor);
        return;
    }
    const QPointF distance = event.position() - m_drag->position;
    m_drag->hasMoved |=
        m_drag->tool >= Tool::Wall || distance.manhattanLength() >= QApplication::startDragDistance() / 2.0;
    if (!m_drag->hasMoved)
        return;
    if (m_drag->tool == Tool::Inspect)
        m_view.pan(distance);
    else if (m_drag->tool >= Tool::Wall || m_view.scene()->map->isPassableAt(cell)) // An end waits at a wall.
        apply(m_drag->tool, m_drag->cell, cell);
    m_drag->position = event.position();
    m_drag->cell = cell;
}

void MapInput::release(const QMouseEvent& event)
{
    move(event);
    const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt);
    if (!drag || drag->hasMoved || event.button() != Qt::LeftButton || !m_view.pointedCell())
        return;
    if (drag->tool == Tool::Inspect || (drag->holdsMarker && m_state->tool == Tool::Inspect))
        inspect(drag->cell, event.modifiers().testFlag(Qt::ControlModifier));
    else if (drag->holdsMarker)
        apply(m_state->tool, drag->cell, drag->cell);
}

bool MapInput::pressKey(const QKeyEvent& event)
{
    const std::optional<MapScene> scene = m_view.scene();
    if (!scene)
        return false;
    const Point cell = m_view.pointedCell().value_or(scene->endpoints.start);
    const bool hasControl = event.modifiers().testFlag(Qt::ControlModifier);
    if (event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter) {
        m_document.beginGesture();
        if (m_state->tool == Tool::Inspect || !m_view.isEditable())
            inspect(cell, hasControl);
        else
            apply(m_state->tool, cell, cell);
        return true;
    }
    const auto towards = [&](Qt::Key less, Qt::Key more) {
        return (hasControl ? 10 : 1) * (int{event.key() == more} - int{event.key() == less});
    };
    const Point offset{towards(Qt::Key_Left, Qt::Key_Right), towards(Qt::Key_Up, Qt::Key_Down)};
    if (offset == Point{} || !event.modifiers().testFlag(Qt::ShiftModifier))
        return false;
    const Point next{std::clamp(cell.x + offset.x, 0, scene->map->size.width - 1),
                     std::clamp(cell.y + offset.y, 0, scene->map->size.height - 1)};
    m_view.pointAt(next);
    m_view.reveal(next);
    return true;
}

void MapInput::showMenu(QPoint globalPosition)
{
    const std::optional<Point> pointed = m_view.pointedCell();
    if (!pointed)
        return;
    const Point cell = *pointed;
    const MapScene scene = *m_view.scene();
    const bool isExpanded =
        scene.search && scene.search->selectedAt()[scene.map->size.indexOf(cell)] != SearchReplay::never;
    m_session.setFocus(m_view.entry());
    m_document.beginGesture();

    auto* const menu = new QMenu(&m_view);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto add = [&](const QString& text, bool isEnabled, const auto& action) {
        menu->addAction(text, this, action)->setEnabled(isEnabled);
    };
    add("&Go to the Step That Expands It", isExpanded, [=, this] { goToExpansion(cell, false); });
    add("&Play Until It Is Expanded", isExpanded, [=, this] { goToExpansion(cell, true); });
    add("Show What Its Learned &Cost Depends On", m_inspector.problem().map != nullptr,
        [=, this] { explain(cell); });
    menu->addSeparator();
    const bool canHoldAnEnd = m_view.isEditable() && scene.map->isPassableAt(cell);
    add("&Start Here", canHoldAnEnd, [=, this] { apply(Tool::Start, cell, cell); });
    add("G&oal Here", canHoldAnEnd, [=, this] { apply(Tool::Goal, cell, cell); });
    menu->popup(globalPosition);
}

std::optional<Tool> MapInput::markerAt(QPointF position) const
{
    const Placement placement = *m_view.placement();
    const Endpoints ends = m_view.scene()->endpoints;
    const auto isOn = [&](Point cell) {
        return QLineF(position, placement.centreOf(cell)).length() <= 1.3 * placement.markerRadius();
    };
    if (isOn(ends.goal))
        return Tool::Goal;
    return isOn(ends.start) ? std::optional(Tool::Start) : std::nullopt;
}

void MapInput::apply(Tool tool, Point from, Point to)
{
    MapDocument& document = m_document;
    if (tool >= Tool::Wall)
        return document.paint(from, to, m_state->brush, tool == Tool::Wall ? Cell::Occupied : Cell::Free,
                              tool == Tool::Cost ? static_cast<float>(m_state->cost) : 1);
    Endpoints ends = document.problem().endpoints;
    (tool == Tool::Start ? ends.start : ends.goal) = to;
    try {
        document.setEndpoints(ends);
    } catch (const InputError& error) {
        emit m_notices.failed(plainText(error.what()));
    }
}

void MapInput::inspect(Point cell, bool plays)
{
    m_inspector.request().isGradient() && !plays ? explain(cell) : goToExpansion(cell, plays);
}

void MapInput::goToExpansion(Point cell, bool plays)
{
    const std::optional<MapScene> scene = m_view.scene();
    if (!scene || !scene->search || !scene->map->size.contains(cell))
        return;
    const std::int32_t step = scene->search->selectedAt()[scene->map->size.indexOf(cell)];
    if (step != SearchReplay::never)
        plays ? m_player.playUntil(step) : m_player.seek(step);
}

void MapInput::explain(Point cell)
{
    Inspector::Request request = m_inspector.request();
    request.target = std::max(request.target, Inspector::Target::GradientByWalls);
    request.cell = cell;
    m_inspector.setRequest(request);
}

} // namespace astarscope::ui
