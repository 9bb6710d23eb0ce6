#pragma once

#include "ui/export/figure_runs.h"
#include "ui/map/map_legend.h"
#include "ui/map/map_picture.h"

namespace astarscope::ui {

/// The maps of a figure, side by side under their names, over one legend.
class MapRow {
public:
    MapRow(const FigureRuns& runs, const FigureOptions& options, const QFont& font);

    double usualHeight(double width) const;
    void layOut(const QRectF& room, std::int32_t step, double sharpness);

    const std::vector<TextBox>& texts() const { return m_texts; }
    /// All but the texts.
    void paint(QPainter& painter) const;

private:
    struct Tile {
        NamedRun search;
        std::unique_ptr<SearchShader> shader;
        MapScene scene;
        Placement placement;
    };

    double tileWidthIn(double width) const;
    double captionHeight() const;
    double legendHeight() const;
    QStringList captionOf(const Tile& tile) const;
    void shareOneScale();

    std::vector<Tile> m_tiles;
    std::shared_ptr<const Shading> m_shading;
    Layers m_layers;
    QFont m_font;
    double m_line;
    double m_sharpness = 1;
    std::vector<LegendRow> m_legend;
    std::vector<TextBox> m_texts;
};

} // namespace astarscope::ui
