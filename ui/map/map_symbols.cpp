#include "ui/map/map_symbols.h"

#include "ui/widgets/colours.h"

#include <QPainter>

#include <cmath>
#include <numbers>

namespace astarscope::ui {

void paintStart(QPainter& painter, const Colours& theme, QPointF centre, double radius)
{
    painter.setPen(QPen(Qt::black, 1.2));
    painter.setBrush(QColor(theme.start));
    painter.drawEllipse(centre, 0.8 * radius, 0.8 * radius);
}

void paintGoal(QPainter& painter, const Colours& theme, QPointF centre, double radius)
{
    QPolygonF star;
    for (int corner = 0; corner < 10; ++corner) {
        const double angle = corner * std::numbers::pi / 5;
        star << centre + radius * (corner % 2 == 0 ? 1.3 : 0.55) * QPointF(std::sin(angle), -std::cos(angle));
    }
    painter.setPen(QPen(Qt::black, 1.2));
    painter.setBrush(QColor(theme.goal));
    painter.drawPolygon(star);
}

void paintPath(QPainter& painter, const Colours& theme, const QPolygonF& line, double width)
{
    for (const auto& [colour, extra] :
         {std::pair{QColor(theme.freeCell), 1.6}, std::pair{QColor(theme.path), 0.0}}) {
        painter.setPen(QPen(colour, width + extra, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        // Stroking takes more than linear time in a line's length, so a long path goes in pieces.
        constexpr qsizetype piece = 64;
        for (qsizetype first = 0; first + 1 < line.size(); first += piece)
            painter.drawPolyline(line.data() + first,
                                 static_cast<int>(std::min(piece + 1, line.size() - first)));
    }
}

void paintDemonstration(QPainter& painter, const QPolygonF& dots, double radius)
{
    painter.setPen(QPen(Qt::black, 0.8));
    painter.setBrush(Qt::white);
    for (const QPointF& dot : dots)
        painter.drawEllipse(dot, radius, radius);
}

} // namespace astarscope::ui
