#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/map/map_view.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/jobs/inspector.h"
#include "ui/model/jobs/job_control.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>

#include <cmath>

namespace astarscope::ui {
namespace {

struct Drag {
    Tool tool; ///< Inspect pans.
    QPointF position;
    Point cell;
    bool hasMoved = false;
    bool holdsMarker = false;
};

class MapInput final : public QObject {
public:
    MapInput(MapView& view, const MapContext& context) : QObject(&view), m_view(view), m_context(context)
    {
        view.installEventFilter(this);
        connect(&context.document, &MapDocument::opened, this, [this] { m_drag.reset(); });
    }

private:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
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

    void press(const QMouseEvent& event)
    {
        move(event);
        const std::optional<Placement> placement = m_view.placement();
        if (!placement || event.button() == Qt::RightButton)
            return;
        m_context.session.setFocus(m_view.entry());
        m_context.document.beginGesture();
        const bool edits = event.button() == Qt::LeftButton && m_view.isEditable();
        const std::optional<Tool> marker =
            edits && m_context.state->tool < Tool::Wall ? markerAt(event.position()) : std::nullopt;
        const Point cell = placement->nearestCell(event.position());
        const Tool tool =
            marker.value_or(edits && m_view.pointedCell() ? m_context.state->tool : Tool::Inspect);
        m_drag =
            Drag{.tool = tool, .position = event.position(), .cell = cell, .holdsMarker = marker.has_value()};
        if (!marker && tool != Tool::Inspect)
            apply(tool, cell, cell);
    }

    void move(const QMouseEvent& event)
    {
        const std::optional<Placement> placement = m_view.placement();
        if (!placement)
            return;
        const Point cell = placement->nearestCell(event.position());
        m_view.pointAt(placement->rect().contains(event.position()) ? std::optional(cell) : std::nullopt);
        if (!m_drag) {
            const bool canGrab =
                m_view.isEditable() && m_context.state->tool < Tool::Wall && markerAt(event.position());
            m_view.setCursor(canGrab                                  ? Qt::OpenHandCursor
                             : m_context.state->tool == Tool::Inspect ? Qt::ArrowCursor
                                                                      : Qt::CrossCursor);
            return;
        }
        const QPointF distance = event.position() - m_drag->position;
        m_drag->hasMoved |= m_drag->tool >= Tool::Wall ||
                            distance.manhattanLength() >= QApplication::startDragDistance() / 2.0;
        if (!m_drag->hasMoved)
            return;
        if (m_drag->tool == Tool::Inspect)
            m_view.pan(distance);
        else if (m_drag->tool >= Tool::Wall ||
                 m_view.scene()->map->isPassableAt(cell)) // An end waits at a wall.
            apply(m_drag->tool, m_drag->cell, cell);
        m_drag->position = event.position();
        m_drag->cell = cell;
    }

    void release(const QMouseEvent& event)
    {
        move(event);
        const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt);
        if (!drag || drag->hasMoved || event.button() != Qt::LeftButton || !m_view.pointedCell())
            return;
        if (drag->tool == Tool::Inspect || (drag->holdsMarker && m_context.state->tool == Tool::Inspect))
            inspect(drag->cell, event.modifiers().testFlag(Qt::ControlModifier));
        else if (drag->holdsMarker)
            apply(m_context.state->tool, drag->cell, drag->cell);
    }

    bool pressKey(const QKeyEvent& event)
    {
        const std::optional<MapScene> scene = m_view.scene();
        if (!scene)
            return false;
        const Point cell = m_view.pointedCell().value_or(scene->endpoints.start);
        const bool hasControl = event.modifiers().testFlag(Qt::ControlModifier);
        if (event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter) {
            m_context.document.beginGesture();
            if (m_context.state->tool == Tool::Inspect || !m_view.isEditable())
                inspect(cell, hasControl);
            else
                apply(m_context.state->tool, cell, cell);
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

    void showMenu(QPoint globalPosition)
    {
        const std::optional<Point> pointed = m_view.pointedCell();
        if (!pointed)
            return;
        const Point cell = *pointed;
        const MapScene scene = *m_view.scene();
        const bool isExpanded =
            scene.search && scene.search->selectedAt()[scene.map->size.indexOf(cell)] != SearchReplay::never;
        m_context.session.setFocus(m_view.entry());
        m_context.document.beginGesture();

        auto* const menu = new QMenu(&m_view);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        const auto add = [&](const QString& text, bool isEnabled, const auto& action) {
            menu->addAction(text, this, action)->setEnabled(isEnabled);
        };
        add("&Go to the Step That Expands It", isExpanded, [=, this] { goToExpansion(cell, false); });
        add("&Play Until It Is Expanded", isExpanded, [=, this] { goToExpansion(cell, true); });
        add("Show What Its Learned &Cost Depends On", m_context.inspector.problem().map != nullptr,
            [=, this] { explain(cell); });
        menu->addSeparator();
        const bool canHoldAnEnd = m_view.isEditable() && scene.map->isPassableAt(cell);
        add("&Start Here", canHoldAnEnd, [=, this] { apply(Tool::Start, cell, cell); });
        add("G&oal Here", canHoldAnEnd, [=, this] { apply(Tool::Goal, cell, cell); });
        menu->popup(globalPosition);
    }

    std::optional<Tool> markerAt(QPointF position) const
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

    void apply(Tool tool, Point from, Point to)
    {
        MapDocument& document = m_context.document;
        if (tool >= Tool::Wall)
            return document.paint(from, to, m_context.state->brush,
                                  tool == Tool::Wall ? Cell::Occupied : Cell::Free,
                                  tool == Tool::Cost ? static_cast<float>(m_context.state->cost) : 1);
        Endpoints ends = document.problem().endpoints;
        (tool == Tool::Start ? ends.start : ends.goal) = to;
        try {
            document.setEndpoints(ends);
        } catch (const InputError& error) {
            emit m_context.notices.failed(plainText(error.what()));
        }
    }

    void inspect(Point cell, bool plays)
    {
        m_context.inspector.request().isGradient() && !plays ? explain(cell) : goToExpansion(cell, plays);
    }

    void goToExpansion(Point cell, bool plays)
    {
        const std::optional<MapScene> scene = m_view.scene();
        if (!scene || !scene->search || !scene->map->size.contains(cell))
            return;
        const std::int32_t step = scene->search->selectedAt()[scene->map->size.indexOf(cell)];
        if (step != SearchReplay::never)
            plays ? m_context.jobs.player().playUntil(step) : m_context.jobs.player().seek(step);
    }

    void explain(Point cell)
    {
        Inspector::Request request = m_context.inspector.request();
        request.target = std::max(request.target, Inspector::Target::GradientByWalls);
        request.cell = cell;
        m_context.inspector.setRequest(request);
    }

    MapView& m_view;
    MapContext m_context;
    std::optional<Drag> m_drag;
};

} // namespace

void handleInputOf(MapView& view, const MapContext& context)
{
    new MapInput(view, context); // The view owns it.
}

} // namespace astarscope::ui
