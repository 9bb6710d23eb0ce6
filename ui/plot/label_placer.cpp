#include "ui/plot/label_placer.h"

#include <cmath>

namespace astarscope::ui {
namespace {

constexpr double cellSize = 2;
constexpr double stride = 3;

// What a cell holds. A leader may cross a hairline, but a label may not.
constexpr std::uint8_t hairline = 1;
constexpr std::uint8_t solid = 2;
constexpr double farthestWithoutLeader = 15;

QPointF nearestIn(const QRectF& rect, QPointF point)
{
    return {std::clamp(point.x(), rect.left(), rect.right()),
            std::clamp(point.y(), rect.top(), rect.bottom())};
}

bool crosses(const QLineF& line, const QRectF& rect)
{
    const int pieces = qRound(line.length()) + 1;
    for (int piece = 0; piece <= pieces; ++piece) {
        if (rect.contains(line.pointAt(1.0 * piece / pieces)))
            return true;
    }
    return false;
}

QRectF preferredRect(QSizeF size, QPointF anchor, Qt::Alignment side)
{
    constexpr double gap = 5;
    const double left = side.testFlag(Qt::AlignLeft)    ? -gap - size.width()
                        : side.testFlag(Qt::AlignRight) ? gap
                                                        : -size.width() / 2;
    const double top = side.testFlag(Qt::AlignTop)      ? -gap - size.height()
                       : side.testFlag(Qt::AlignBottom) ? gap
                                                        : -size.height() / 2;
    return {anchor + QPointF(left, top), size};
}

/// 0, -1, 1, -2, 2 and so on, in strides.
double outwards(int index)
{
    const int strides = (index + 1) / 2;
    return stride * (index % 2 == 0 ? strides : -strides);
}

} // namespace

LabelPlacer::LabelPlacer(const QRectF& room, const std::vector<Curve>& curves, double lineWidth)
    : m_room(room),
      m_cells((room.size() / cellSize).toSize() + QSize(1, 1)),
      m_blocked(static_cast<std::size_t>(m_cells.width()) * m_cells.height())
{
    for (const Curve& curve : curves) {
        for (qsizetype index = 0; index < curve.points.size(); ++index)
            blockPiece(curve, {curve.points[std::max<qsizetype>(index - 1, 0)], curve.points[index]},
                       lineWidth);
    }
    sumBlocked();
}

std::optional<LabelPlacer::Place> LabelPlacer::place(QSizeF size, const QPolygonF& anchors,
                                                     Qt::Alignment side, double reach)
{
    constexpr double costOfNextAnchor = 10;
    Choice best;
    for (qsizetype index = 0; index < anchors.size(); ++index)
        tryAround(anchors[index], preferredRect(size, anchors[index], side), reach,
                  costOfNextAnchor * static_cast<double>(index), best);
    if (best.place)
        m_placed.push_back(*best.place);
    return best.place;
}

/// The cost is the distance from the anchor, and a little for straying from the preferred place.
void LabelPlacer::tryAround(QPointF anchor, const QRectF& preferred, double reach, double baseCost,
                            Choice& best) const
{
    constexpr double costOfStraying = 0.15;
    constexpr double costOfLeader = 30;
    const auto isWorthTrying = [&](double offset, double length) {
        const double leastDistance = std::max(0.0, std::abs(offset) - length - 8);
        return (reach > 0 || offset == 0) && leastDistance <= reach &&
               baseCost + costOfStraying * std::abs(offset) + leastDistance < best.cost;
    };
    for (int row = 0; isWorthTrying(outwards(row), preferred.height()); ++row) {
        for (int column = 0; isWorthTrying(outwards(column), preferred.width()); ++column) {
            const QPointF offset(outwards(column), outwards(row));
            Place candidate{preferred.translated(offset)};
            const QLineF link(anchor, nearestIn(candidate.rect, anchor));
            const double distance = std::sqrt(link.dx() * link.dx() + link.dy() * link.dy());
            if (distance > farthestWithoutLeader)
                candidate.leader = QLineF(link.pointAt(3 / distance), link.pointAt(1 - 3 / distance));
            const double cost = baseCost + distance + (candidate.leader ? costOfLeader : 0) +
                                costOfStraying * offset.manhattanLength();
            if (cost < best.cost && distance <= std::max(reach, farthestWithoutLeader) && isFree(candidate))
                best = {candidate, cost};
        }
    }
}

void LabelPlacer::blockPiece(const Curve& curve, const QLineF& line, double lineWidth)
{
    const Stroke& stroke = curve.stroke;
    const std::uint8_t kind = stroke.weight <= 0.6 ? hairline : solid;
    if (std::isnan(line.dy()))
        return;
    if (stroke.mark != Stroke::Mark::None)
        return block({line.p2(), line.p2()}, stroke.mark >= Stroke::Mark::Cross ? 7 : 4.5, kind);
    if (curve.isStepped) {
        const QPointF corner(line.x2(), stroke.isArea ? m_room.bottom() : line.y2());
        return block(QRectF(line.p1(), corner).normalized().adjusted(-2, -2, 2, 2), kind);
    }
    if (!stroke.isArea)
        return block(line, stroke.weight * lineWidth / 2 + 1, kind);
    const int pieces = qRound(line.dx() / cellSize) + 1;
    for (int piece = 0; piece <= pieces; ++piece) {
        const QPointF top = line.pointAt(1.0 * piece / pieces);
        block(QRectF(top, QPointF(top.x(), m_room.bottom())), kind);
    }
}

void LabelPlacer::block(const QRectF& rect, std::uint8_t kind)
{
    const QRect cells = cellsOf(rect);
    for (int y = cells.top(); y <= cells.bottom(); ++y) {
        for (int x = cells.left(); x <= cells.right(); ++x)
            m_blocked[y * m_cells.width() + x] |= kind;
    }
}

void LabelPlacer::block(const QLineF& line, double radius, std::uint8_t kind)
{
    const int pieces = qRound(line.length() / cellSize) + 1;
    for (int piece = 0; piece <= pieces; ++piece)
        block(QRectF(line.pointAt(1.0 * piece / pieces), QSizeF(0, 0))
                  .adjusted(-radius, -radius, radius, radius),
              kind);
}

void LabelPlacer::sumBlocked()
{
    const int width = m_cells.width() + 1;
    m_sums.assign(static_cast<std::size_t>(width) * (m_cells.height() + 1), 0);
    for (int y = 0; y < m_cells.height(); ++y) {
        for (int x = 0, inRow = 0; x < m_cells.width(); ++x) {
            inRow += m_blocked[y * m_cells.width() + x] != 0 ? 1 : 0;
            m_sums[(y + 1) * width + x + 1] = m_sums[y * width + x + 1] + inRow;
        }
    }
}

bool LabelPlacer::isFree(const Place& place) const
{
    if (!m_room.contains(place.rect))
        return false;
    const QRect cells = cellsOf(place.rect);
    const auto sumTo = [&](int x, int y) { return m_sums[y * (m_cells.width() + 1) + x]; };
    if (sumTo(cells.right() + 1, cells.bottom() + 1) + sumTo(cells.left(), cells.top()) !=
        sumTo(cells.left(), cells.bottom() + 1) + sumTo(cells.right() + 1, cells.top()))
        return false;
    constexpr int ownLine = 10; // A leader starts on what it names, and then crosses nothing.
    for (int along = ownLine; place.leader && along < place.leader->length(); ++along) {
        const QPoint cell =
            cellsOf({place.leader->pointAt(along / place.leader->length()), QSizeF(0, 0)}).topLeft();
        if (m_blocked[cell.y() * m_cells.width() + cell.x()] >= solid)
            return false;
    }
    const QRectF padded = place.rect.adjusted(-5, -1, 5, 1);
    return std::ranges::none_of(m_placed, [&](const Place& other) {
        return other.rect.intersects(padded) || (other.leader && crosses(*other.leader, padded)) ||
               (place.leader && crosses(*place.leader, other.rect.adjusted(-2, -2, 2, 2)));
    });
}

QRect LabelPlacer::cellsOf(const QRectF& rect) const
{
    const auto cellAt = [&](QPointF point) {
        const QPointF cell = (point - m_room.topLeft()) / cellSize;
        return QPoint(std::clamp(static_cast<int>(cell.x()), 0, m_cells.width() - 1),
                      std::clamp(static_cast<int>(cell.y()), 0, m_cells.height() - 1));
    };
    return {cellAt(rect.topLeft()), cellAt(rect.bottomRight())};
}

} // namespace astarscope::ui
