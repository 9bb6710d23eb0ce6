#pragma once

#include "ui/common/task_group.h"
#include "ui/map/map_picture.h"
#include "ui/map/map_state.h"

#include <QWidget>

namespace astarscope {
class Run;
}

namespace astarscope::ui {

/// One run's map at the cursor's step. It zooms, pans and tells of the cell under the pointer;
/// handleInputOf() turns the mouse and the keys into that and into edits.
class MapView : public QWidget {
    Q_OBJECT

public:
    explicit MapView(const MapContext& context);

    /// Which of the session's entries it shows, under what heading.
    void showEntry(int index, const QString& heading, const QColor& colour, bool isMarked);
    /// Views side by side share one colour scale, or their colours could not be compared.
    void setPeers(std::span<MapView* const> views) { m_peers = views; }
    int entry() const { return m_entry; }

    /// Both are unset while there is no map. The scene has no shading.
    std::optional<MapScene> scene() const;
    std::optional<Placement> placement() const;

    /// Whether the map is the open one, and not a pinned or recorded run's.
    bool isEditable() const;

    /// Where a cell's centre is drawn.
    QPointF positionOf(Point cell) const;

    /// The cell that is outlined and described.
    std::optional<Point> pointedCell() const;
    void pointAt(std::optional<Point> cell);

    void zoomAbout(QPointF position, double factor);
    void zoom(double factor);
    void pan(QPointF distance);
    void reveal(Point cell);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::shared_ptr<const Run> run() const;
    bool hasShading() const;
    std::optional<Shading> shadingOf(const MapScene& scene);
    void widenToPeers(Shading& shading);
    QRectF mapArea() const;
    Placement fitted(GridSize size) const;
    void moveCameraTo(const Placement& placement);
    void paintHeading(QPainter& painter) const;
    void paintPointers(QPainter& painter, const MapScene& scene, const Placement& placement);

    MapContext m_context;
    std::span<MapView* const> m_peers;
    int m_entry = 0;
    QString m_heading;
    QColor m_colour;
    bool m_isMarked = false;
    std::optional<Point> m_pointed;
    std::shared_ptr<const Run> m_shadedRun;
    std::optional<SearchShader> m_shader;
    TaskGroup m_shading; ///< Works out a large map's heuristic for the shader.
};

/// Turns the mouse and the keys over a view into movement, seeking and edits, for as long as it lives.
void handleInputOf(MapView& view, const MapContext& context);

} // namespace astarscope::ui
