#include "ui/map/map_view.h"

#include "ui/model/workbench.h"
#include "ui/wording.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace astarscope::ui {

MapView::MapView(Workbench& workbench) : m_workbench(workbench)
{
    setAccessibleName(tr("Map"));
    setMinimumSize(320, 180);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setFocusPolicy(Qt::StrongFocus);
    connect(&workbench.session(), &Session::changed, this, qOverload<>(&QWidget::update));
    connect(&workbench, &Workbench::mapChanged, this, [this] {
        m_drag.reset();
        setCursor(m_workbench.map() ? Qt::CrossCursor : Qt::ArrowCursor);
        update();
    });
}

std::optional<MapPicture> MapView::picture() const
{
    const Session& session = m_workbench.session();
    if (const Run* const run = session.focusedRun(); run && run->search())
        return MapPicture::of(*run->search(), session.cursor());
    if (const OpenMap* const open = m_workbench.map())
        return MapPicture{&open->map, open->endpoints};
    return std::nullopt;
}

double MapView::legendHeight() const
{
    return fontMetrics().height() + 6;
}

QRectF MapView::placeOf(const MapPicture& picture) const
{
    constexpr double margin = 9; // For a marker on the edge.
    return picture.fit(QRectF(rect()).adjusted(margin, margin, -margin, -margin / 2 - legendHeight()),
                       devicePixelRatioF());
}

QPointF MapView::positionOf(Point cell) const
{
    const std::optional<MapPicture> shown = picture();
    return shown ? centreOf(cell, shown->map->size, placeOf(*shown)) : QPointF();
}

Point MapView::cellAt(QPointF position) const
{
    const GridSize size = m_workbench.map()->map.size;
    const QRectF place = placeOf({&m_workbench.map()->map});
    const QPointF cell = (position - place.topLeft()) * size.width / place.width();
    return {static_cast<int>(std::clamp<double>(cell.x(), 0, size.width - 1)),
            static_cast<int>(std::clamp<double>(cell.y(), 0, size.height - 1))};
}

void MapView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    std::optional<MapPicture> shown = picture();
    if (!shown) {
        const Run* const run = m_workbench.session().focusedRun();
        painter.drawText(rect().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         run && run->training()
                             ? words("Training on ", run->training()->data, ": ", run->training()->recipe)
                             : tr("Open a map or a run file, or drop one here"));
        return;
    }
    if (m_drag)
        shown->endpoints = m_drag->endpoints;
    shown->paint(painter, placeOf(*shown), devicePixelRatioF());
    shown->paintLegend(painter, QRectF(0, height() - legendHeight(), width(), legendHeight()));
}

void MapView::mousePressEvent(QMouseEvent* event)
{
    const OpenMap* const open = m_workbench.map();
    if (!open || (event->button() != Qt::LeftButton && event->button() != Qt::RightButton))
        return;
    const QRectF place = placeOf({&open->map});
    const auto isOnMarker = [&](Point cell) {
        return QLineF(event->position(), centreOf(cell, open->map.size, place)).length() <=
               1.3 * markerRadius(open->map.size, place);
    };
    if (!place.contains(event->position()) && !isOnMarker(open->endpoints.start) &&
        !isOnMarker(open->endpoints.goal))
        return;
    const bool movesGoal = event->button() == Qt::RightButton ||
                           event->modifiers().testFlag(Qt::ShiftModifier) || isOnMarker(open->endpoints.goal);
    m_drag = Drag{movesGoal ? &Endpoints::goal : &Endpoints::start, open->endpoints};
    mouseMoveEvent(event);
}

void MapView::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_drag)
        return;
    m_drag->endpoints.*m_drag->end = cellAt(event->position());
    update();
}

void MapView::mouseReleaseEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
    if (const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt))
        m_workbench.setEndpoints(drag->endpoints);
}

} // namespace astarscope::ui
