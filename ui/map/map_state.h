#pragma once

#include "ui/map/layers.h"

#include <QObject>
#include <QPointF>

#include <optional>

namespace astarscope::ui {

class Inspector;
class JobControl;
class MapDocument;
class Notices;
class Session;

/// What a press on the map does.
enum class Tool : std::uint8_t { Inspect, Start, Goal, Wall, Cost, Erase };

struct Camera {
    QPointF centre;  ///< As fractions of the map's width and height.
    double zoom = 1; ///< Over the size that fits.
};

/// How the maps are shown and worked on. Views side by side share one.
class MapState : public QObject {
    Q_OBJECT

public:
    struct Values {
        Layers layers;
        Tool tool = Tool::Inspect;
        int brush = 1;
        int cost = 5; ///< That the brush paints.
        bool isSideBySide = false;
        std::optional<Camera> camera; ///< Unset while the whole map is fitted in.
    };

    const Values& get() const { return m_values; }
    const Values* operator->() const { return &m_values; }

    template <class Change>
    void change(Change change)
    {
        change(m_values);
        emit changed();
    }

    void showSideBySide()
    {
        change([](Values& values) { values.isSideBySide = true; });
    }
    void fitMap()
    {
        change([](Values& values) { values.camera.reset(); });
    }

signals:
    void changed();

private:
    Values m_values;
};

/// What the maps of one screen show and work on.
struct MapContext {
    JobControl& jobs;
    Session& session; ///< That of the jobs.
    MapDocument& document;
    Inspector& inspector;
    Notices& notices;
    MapState& state;
};

} // namespace astarscope::ui
