#pragma once

#include "ui/map/map_state.h"

#include <QWidget>

class QGridLayout;

namespace astarscope::ui {

class MapView;

/// The map of the run in focus, or up to four side by side, between their tools and over their legend.
class MapArea : public QWidget {
    Q_OBJECT

public:
    enum class Editing { Offered, NotOffered };

    MapArea(const MapContext& context, Editing editing);

    void focusMap();

    // The same actions as beside the map, and more, for the window's menus.
    const QList<QAction*>& toolActions() const { return m_toolActions; }
    const QList<QAction*>& viewActions() const { return m_viewActions; }

private:
    QLayout* makeTools();
    QLayout* makeViewButtons();
    QAction* makeLayersAction();
    void refresh();
    void arrangeViews(int count);

    /// Calls `show` now and whenever the state changes.
    void observe(const std::function<void()>& show);

    void resizeEvent(QResizeEvent* event) override;

    MapContext m_context;
    std::array<MapView*, 4> m_views{};
    QGridLayout* m_grid;
    std::pair<int, int> m_arrangement; ///< How many views, in how many columns.
    QList<QAction*> m_toolActions;
    QList<QAction*> m_viewActions;
};

} // namespace astarscope::ui
