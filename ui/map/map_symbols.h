#pragma once

#include <QPolygonF>

class QPainter;

// The marks that the map and its legend share.
namespace astarscope::ui {

struct Colours;

void paintStart(QPainter& painter, const Colours& theme, QPointF centre, double radius);
void paintGoal(QPainter& painter, const Colours& theme, QPointF centre, double radius);
void paintPath(QPainter& painter, const Colours& theme, const QPolygonF& line, double width);
void paintDemonstration(QPainter& painter, const QPolygonF& dots, double radius);

} // namespace astarscope::ui
