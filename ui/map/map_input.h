#pragma once

#include "core/base/grid.h"
#include "ui/map/map_state.h"

class QKeyEvent;
class QMouseEvent;

namespace astarscope::ui {

class MapView;
class Inspector;
class MapDocument;
class Notices;
class Player;
class Session;

/// Turns the mouse and the keys over a map view into movement, seeking and edits.
class MapInput : public QObject {
    Q_OBJECT

public:
    MapInput(MapView& view, Session& session, Player& player, MapDocument& document, Inspector& inspector,
             Notices& notices, MapState& state);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Drag {
        Tool tool; ///< Inspect pans.
        QPointF position;
        Point cell;
        bool hasMoved = false;
        bool holdsMarker = false;
    };

    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    bool pressKey(const QKeyEvent& event);
    void showMenu(QPoint globalPosition);

    std::optional<Tool> markerAt(QPointF position) const;
    void apply(Tool tool, Point from, Point to);
    void inspect(Point cell, bool plays);
    void goToExpansion(Point cell, bool plays);
    void explain(Point cell);

    MapView& m_view;
    Session& m_session;
    Player& m_player;
    MapDocument& m_document;
    Inspector& m_inspector;
    Notices& m_notices;
    MapState& m_state;
    std::optional<Drag> m_drag;
};

} // namespace astarscope::ui
