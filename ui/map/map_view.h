#pragma once

#include "ui/map/map_picture.h"

#include <QWidget>

#include <optional>

namespace astarscope::ui {

class Workbench;

/// The map at the cursor's step. A click places the start; a right or Shift click, the goal; and either
/// marker can be dragged.
class MapView : public QWidget {
    Q_OBJECT

public:
    explicit MapView(Workbench& workbench);

    /// Where a cell's centre is drawn.
    QPointF positionOf(Point cell) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct Drag {
        Point Endpoints::*end;
        Endpoints endpoints;
    };

    std::optional<MapPicture> picture() const;
    QRectF placeOf(const MapPicture& picture) const;
    double legendHeight() const;
    Point cellAt(QPointF position) const;

    Workbench& m_workbench;
    std::optional<Drag> m_drag;
};

} // namespace astarscope::ui
