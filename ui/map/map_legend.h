#pragma once

#include "ui/map/map_raster.h"
#include "ui/widgets/text_box.h"

namespace astarscope::ui {

/// One centred row under a map.
struct LegendRow {
    std::vector<TextBox> texts;
    std::function<void(QPainter&)> paintMarks = [](QPainter&) {};

    void paint(QPainter& painter, const QFont& font) const;
};

/// The kinds of cell that only some maps have.
struct RareCells {
    bool unknown = false;
    bool graded = false;

    static RareCells in(const OccupancyMap& map);
};

/// What the colours and the marks mean. A row that is too short leaves out those that explain themselves.
LegendRow layOutSymbols(const MapScene& scene, RareCells rare, const QFont& font, const QRectF& row);
LegendRow layOutScale(const Shading& shading, const Colours& theme, const QFont& font, const QRectF& row);

} // namespace astarscope::ui
