#include "ui/map/map_view.h"

#include "ui/map/cell_card.h"
#include "ui/map/map_legend.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/jobs/inspector.h"
#include "ui/model/jobs/job_control.h"
#include "ui/model/runs/session.h"

#include <QPainter>

#include <cmath>

namespace astarscope::ui {
namespace {

constexpr double widestCell = 96;

void outline(QPainter& painter, const Placement& placement, Point cell, Qt::PenStyle style)
{
    QRectF square(0, 0, std::max(placement.cellWidth, 7.0), std::max(placement.cellWidth, 7.0));
    square.moveCenter(placement.centreOf(cell));
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(Qt::white, 3));
    painter.drawRect(square);
    painter.setPen(QPen(Qt::black, 1, style));
    painter.drawRect(square);
}

/// "Name: 78 steps + 84 coarse nodes" gives up words, and then letters of the name, but never a digit.
QString fittedHeading(const QString& heading, const QFont& font, QSizeF room)
{
    const QFontMetricsF metrics(font);
    if (metrics.horizontalAdvance(heading) <= room.width() || heading.startsWith("Epoch "))
        return fittedText(heading, font, room.width());
    const QString name = heading.section(": ", 0, -2);
    QString figures = heading.section(": ", -1);
    const bool hasTwoLines = room.height() >= 2 * metrics.height();
    const auto spare = [&] { return room.width() - metrics.horizontalAdvance(": " + figures); };
    for (const char* word : {" coarse", " nodes", " node", " steps"}) {
        if (spare() < (hasTwoLines ? 0 : metrics.horizontalAdvance(name)))
            figures.remove(word);
    }
    return metrics.elidedText(name, Qt::ElideRight, hasTwoLines ? room.width() : spare()) +
           (hasTwoLines ? "\n" : ": ") + figures;
}

} // namespace

MapView::MapView(const MapContext& context) : m_context(context)
{
    setMinimumSize(120, 90);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    const auto repaint = qOverload<>(&QWidget::update);
    connect(&context.session, &Session::changed, this, repaint);
    connect(&context.document, &MapDocument::edited, this, repaint);
    connect(&context.inspector, &Inspector::changed, this, repaint);
    connect(&context.state, &MapState::changed, this, repaint);
    connect(&context.jobs, &JobControl::runsReplaced, this, [this] {
        m_shading.abandon();
        m_shader.reset();
        m_shadedRun.reset();
    });
}

void MapView::showEntry(int index, const QString& heading, const QColor& colour, bool isMarked)
{
    m_entry = index;
    m_heading = heading;
    m_colour = colour;
    m_isMarked = isMarked;
    update();
}

std::shared_ptr<const Run> MapView::run() const
{
    const std::vector<Session::Entry>& entries = m_context.session.entries();
    return m_entry < std::ssize(entries) ? entries[m_entry].steps() : nullptr;
}

bool MapView::isEditable() const
{
    return m_context.jobs.showsDocument() && (!run() || !m_context.session.entries()[m_entry].isPinned);
}

std::optional<MapScene> MapView::scene() const
{
    std::optional<MapScene> shown;
    if (const std::shared_ptr<const Run> steps = run(); steps && steps->search())
        shown = MapScene::of(*steps->search(), m_context.session.cursor(), m_context.state->layers);
    if (!isEditable())
        return shown;
    // Edits show at once, under the last search until the next has come.
    const Problem& problem = m_context.document.problem();
    if (!shown || shown->map->size != problem.map->size)
        shown = MapScene{.layers = m_context.state->layers};
    shown->map = problem.map.get();
    shown->endpoints = problem.endpoints;
    return shown;
}

bool MapView::hasShading() const
{
    return m_context.state->layers.field != Field::None || m_context.inspector.finding();
}

std::optional<Shading> MapView::shadingOf(const MapScene& scene)
{
    if (m_entry == m_context.session.focus()) {
        if (std::optional<Shading> finding = shadeFinding(m_context.inspector, scene.map->size))
            return finding;
    }
    if (!scene.search)
        return std::nullopt;
    if (m_shadedRun != run()) {
        m_shading.abandon();
        m_shader.emplace(*scene.search);
        m_shadedRun = run();
    }
    constexpr std::int32_t mostCellsAtOnce = 100'000;
    if (m_shader->lacksHeuristicFor(scene.layers.field) && scene.map->size.cells() > mostCellsAtOnce) {
        if (!m_shading.isBusy())
            m_shading.replace([this, kept = m_shadedRun](const TaskLink& link) {
                link.post(
                    [this, fields = std::make_shared<const HeuristicFields>(*kept->search(), link.stop())] {
                        m_shader->setHeuristic(fields);
                        parentWidget()->update();
                    });
            });
        return Shading{"finding the true distances…"};
    }
    return m_shader->shade(scene.layers.field, scene.step);
}

void MapView::widenToPeers(Shading& shading)
{
    for (MapView* peer : m_peers) {
        const std::optional<MapScene> scene =
            peer != this && peer->isVisible() ? peer->scene() : std::nullopt;
        const std::optional<Shading> other = scene ? peer->shadingOf(*scene) : std::nullopt;
        if (!other || !other->valueAt || other->title != shading.title)
            continue;
        shading.scale.lowest = std::min(shading.scale.lowest, other->scale.lowest);
        shading.scale.highest = std::max(shading.scale.highest, other->scale.highest);
    }
}

QRectF MapView::mapArea() const
{
    const double line = fontMetrics().height() + 4;
    return QRectF(rect()).adjusted(0, m_heading.isEmpty() ? 0 : line, 0, hasShading() ? -line : 0);
}

Placement MapView::fitted(GridSize size) const
{
    constexpr double margin = 8; // For a marker on the edge.
    return Placement::fitting(size, mapArea().adjusted(margin, margin, -margin, -margin),
                              devicePixelRatioF());
}

std::optional<Placement> MapView::placement() const
{
    const std::optional<MapScene> shown = scene();
    if (!shown)
        return std::nullopt;
    Placement placed = fitted(shown->map->size);
    if (const std::optional<Camera>& camera = m_context.state->camera) {
        const double ratio = devicePixelRatioF();
        const double pixels = placed.cellWidth * camera->zoom * ratio;
        placed.cellWidth = (pixels < 3 ? pixels : std::round(pixels)) / ratio; // So that all cells are alike.
        const QSizeF extent = placed.rect().size();
        const QPointF corner = mapArea().center() - QPointF(camera->centre.x() * extent.width(),
                                                            camera->centre.y() * extent.height());
        placed.corner = QPointF((corner * ratio).toPoint()) / ratio;
    }
    return placed;
}

QPointF MapView::positionOf(Point cell) const
{
    return placement().value_or(Placement{}).centreOf(cell);
}

std::optional<Point> MapView::pointedCell() const
{
    const std::optional<MapScene> shown = scene();
    return shown && m_pointed && shown->map->size.contains(*m_pointed) ? m_pointed : std::nullopt;
}

void MapView::pointAt(std::optional<Point> cell)
{
    if (std::exchange(m_pointed, cell) != cell)
        update();
}

void MapView::zoomAbout(QPointF position, double factor)
{
    const std::optional<Placement> before = placement();
    if (!before)
        return;
    const double zoom = std::min(factor * m_context.state->camera.value_or(Camera{}).zoom,
                                 widestCell / fitted(before->size).cellWidth);
    m_context.state.change([&](MapState::Values& state) {
        state.camera = zoom > 1.001 ? std::optional(Camera{.zoom = zoom}) : std::nullopt;
    });
    Placement after = *placement();
    after.corner = position - (position - before->corner) * after.cellWidth / before->cellWidth;
    moveCameraTo(after);
}

void MapView::zoom(double factor)
{
    zoomAbout(pointedCell() ? positionOf(*pointedCell()) : mapArea().center(), factor);
}

void MapView::pan(QPointF distance)
{
    if (std::optional<Placement> moved = placement()) {
        moved->corner += distance;
        moveCameraTo(*moved);
    }
}

void MapView::reveal(Point cell)
{
    if (!mapArea().adjusted(10, 10, -10, -10).contains(positionOf(cell)))
        pan(mapArea().center() - positionOf(cell));
}

void MapView::moveCameraTo(const Placement& placement)
{
    const QPointF inside = mapArea().center() - placement.corner;
    m_context.state.change([&](MapState::Values& state) {
        if (state.camera)
            state.camera->centre = {std::clamp(inside.x() / placement.rect().width(), 0.0, 1.0),
                                    std::clamp(inside.y() / placement.rect().height(), 0.0, 1.0)};
    });
}

void MapView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    std::optional<MapScene> shown = scene();
    if (!shown) {
        const QString text = run() && run()->training() ? "Each epoch's hardest search will appear here"
                             : run() || m_context.document.isReading()
                                 ? "Reading…"
                                 : "Open a map, a folder or a run file, or drop one here";
        painter.setPen(colours().muted);
        painter.drawText(rect().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
        return;
    }
    shown->shading = shadingOf(*shown);
    if (shown->shading && !shown->shading->isOnFrontier) // A softmax is each search's own, and slow to find.
        widenToPeers(*shown->shading);
    shown->colours = &colours();
    const Placement placed = *placement();
    const QRectF area = mapArea();
    paintHeading(painter);
    painter.setClipRect(area);
    paintScene(painter, *shown, placed, area, devicePixelRatioF());
    painter.setClipping(false);
    if (shown->shading)
        layOutScale(*shown->shading, colours(), font(),
                    QRectF(area.bottomLeft(), QPointF(width(), height())).adjusted(12, 0, -12, 0))
            .paint(painter, font());
    paintPointers(painter, *shown, placed);
}

void MapView::paintHeading(QPainter& painter) const
{
    QFont headingFont = font();
    headingFont.setBold(m_isMarked);
    painter.setFont(headingFont);
    painter.setPen(m_colour);
    const QRectF room(0, 0, width(), std::max(mapArea().top(), placement()->rect().top() - 6));
    painter.drawText(room, Qt::AlignHCenter | Qt::AlignBottom,
                     fittedHeading(m_heading, headingFont, room.size() - QSizeF(8, 0)));
    painter.setFont(font());
}

void MapView::paintPointers(QPainter& painter, const MapScene& scene, const Placement& placement)
{
    if (const Inspector::Request& request = m_context.inspector.request(); request.isGradient())
        outline(painter, placement, request.cell, Qt::DotLine);
    const std::optional<Point> cell = pointedCell();
    const QStringList lines =
        cell ? describeCell(scene, *cell, isEditable() ? m_context.document.reading().frame : std::nullopt)
             : QStringList();
    if (accessibleDescription() != lines.join("; "))
        setAccessibleDescription(lines.join("; "));
    if (!cell)
        return;
    outline(painter, placement, *cell, Qt::SolidLine);
    if (m_context.state->tool == Tool::Inspect)
        paintCard(painter, lines, placement.centreOf(*cell), rect(), palette());
}

} // namespace astarscope::ui
