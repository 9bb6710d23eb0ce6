#include "ui/plot/curve_shaping.h"

#include <cmath>

namespace astarscope::ui {
namespace {

/// Steps too narrow to be seen as such become a slope.
QPolygonF withCorners(const QPolygonF& points)
{
    constexpr double leastWidth = 6;
    QPolygonF corners;
    for (const QPointF& point : points) {
        if (!corners.isEmpty() && point.y() == corners.back().y() && &point != &points.back())
            continue;
        if (!corners.isEmpty() && point.x() - corners.back().x() >= leastWidth)
            corners << QPointF(point.x(), corners.back().y());
        corners << point;
    }
    return corners;
}

/// Leaves out the points that lie within half a pixel of a straight line, in one pass.
QPolygonF simplified(const QPolygonF& points)
{
    constexpr double tolerance = 0.5;
    QPolygonF kept = points.mid(0, 1);
    double lowest = -HUGE_VAL; // The slopes from the last point kept that pass all since.
    double highest = HUGE_VAL;
    for (qsizetype index = 1; index < points.size(); ++index) {
        const auto offset = [&] {
            return QPointF(std::max(points[index].x() - kept.back().x(), 1e-6),
                           points[index].y() - kept.back().y());
        };
        if (const double slope = offset().y() / offset().x();
            slope < lowest || slope > highest || (offset().x() < 1e-3 && index > 1)) {
            kept << points[index - 1];
            lowest = -HUGE_VAL;
            highest = HUGE_VAL;
        }
        lowest = std::max(lowest, (offset().y() - tolerance) / offset().x());
        highest = std::min(highest, (offset().y() + tolerance) / offset().x());
    }
    return points.size() > 1 ? kept << points.back() : kept;
}

/// Qt is slow to draw slopes that are many, or that cross the frame again and again.
bool isSmooth(const QPolygonF& points, const QRectF& frame)
{
    constexpr qsizetype mostCorners = 500;
    constexpr double mostCrossings = 20;
    double travel = 0;
    for (qsizetype index = 1; index < points.size(); ++index)
        travel += std::min(std::abs(points[index].y() - points[index - 1].y()), frame.height());
    return points.size() <= mostCorners && travel <= mostCrossings * frame.height();
}

std::optional<QLineF> partWithin(const QLineF& line, const QRectF& frame)
{
    double from = 0;
    double to = 1;
    const auto cut = [&](double start, double length, double least, double most) {
        if (length == 0)
            return start >= least && start <= most;
        const double atLeast = (least - start) / length;
        const double atMost = (most - start) / length;
        from = std::max(from, std::min(atLeast, atMost));
        to = std::min(to, std::max(atLeast, atMost));
        return from <= to;
    };
    if (!cut(line.x1(), line.dx(), frame.left(), frame.right()) ||
        !cut(line.y1(), line.dy(), frame.top(), frame.bottom()))
        return std::nullopt;
    return QLineF(line.pointAt(from), line.pointAt(to));
}

/// SVG output is not clipped by the painter.
QPolygonF clipped(const QPolygonF& points, const QRectF& frame)
{
    QPolygonF inside;
    for (qsizetype index = 1; index < points.size(); ++index) {
        const std::optional<QLineF> part = partWithin({points[index - 1], points[index]}, frame);
        if (!part)
            continue;
        if (!inside.isEmpty() && inside.back() != part->p1())
            inside << QPointF(part->x1(), NAN);
        if (inside.isEmpty() || inside.back() != part->p1())
            inside << part->p1();
        inside << part->p2();
    }
    return inside;
}

/// An area that passes the frame's top or bottom runs along it.
QPolygonF pressedInto(const QPolygonF& points, const QRectF& frame)
{
    QPolygonF inside;
    const auto add = [&](QPointF point) {
        inside << QPointF(point.x(), std::clamp(point.y(), frame.top(), frame.bottom()));
    };
    for (qsizetype index = 1; index < points.size(); ++index) {
        const std::optional<QLineF> part =
            partWithin({points[index - 1], points[index]}, frame.adjusted(0, -1e12, 0, 1e12));
        if (!part)
            continue;
        if (inside.isEmpty())
            add(part->p1());
        if (const std::optional<QLineF> seen = partWithin(*part, frame); seen && *seen != *part) {
            add(seen->p1());
            add(seen->p2());
        }
        add(part->p2());
    }
    return inside;
}

} // namespace

std::vector<Curve> shapeForFrame(Curve curve, const QRectF& frame)
{
    const QRectF room = frame.adjusted(-0.01, -0.01, 0.01, 0.01);
    Curve marks{curve.points, curve.stroke};
    marks.stroke.style = Qt::NoPen;
    marks.points.removeIf([&](QPointF point) { return !room.contains(point); });

    if (const QPolygonF few = simplified(curve.isStepped ? withCorners(curve.points) : curve.points);
        isSmooth(few, frame) || !curve.isStepped) {
        curve.points = few;
        curve.isStepped = false;
    }
    curve.points = curve.stroke.isArea ? pressedInto(curve.points, room) : clipped(curve.points, room);
    curve.stroke.mark = Stroke::Mark::None;

    std::vector<Curve> shapes;
    if (curve.stroke.style != Qt::NoPen && !curve.points.isEmpty())
        shapes.push_back(std::move(curve));
    const bool runTogether = static_cast<double>(marks.points.size()) > frame.width() / 14 &&
                             marks.stroke.mark != Stroke::Mark::Cross;
    if (marks.stroke.mark != Stroke::Mark::None && !runTogether)
        shapes.push_back(std::move(marks));
    return shapes;
}

} // namespace astarscope::ui
