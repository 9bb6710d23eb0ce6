#pragma once

#include "ui/map/map_state.h"

#include <QWidget>

class QMenu;
class QToolBar;

namespace astarscope::ui {

class MapView;
class Inspector;
class JobControl;
class MapDocument;
class Notices;
class Player;
class Session;

/// The map, or two side by side, under its tools.
class MapArea : public QWidget {
    Q_OBJECT

public:
    MapArea(Session& session, Player& player, MapDocument& document, Inspector& inspector, JobControl& jobs,
            Notices& notices, MapState& state);

    void focusMap();

    // The same actions as in its toolbar, and more, for the window's menus.
    const QList<QAction*>& toolActions() const { return m_toolActions; }
    const QList<QAction*>& viewActions() const { return m_viewActions; }

private:
    void addTools(QToolBar& bar);
    void addLayers(QToolBar& bar);
    void addZoom(QToolBar& bar);
    void refresh();

    /// Calls `show` now and whenever the state changes.
    void keepUp(const std::function<void()>& show);

    Session& m_session;
    Inspector& m_inspector;
    JobControl& m_jobs;
    MapState& m_state;
    std::array<MapView*, 2> m_views;
    QList<QAction*> m_toolActions;
    QList<QAction*> m_viewActions;
};

} // namespace astarscope::ui
