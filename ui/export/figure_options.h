#pragma once

#include "core/settings/setting.h"
#include "ui/map/layers.h"
#include "ui/plot/plot_scales.h"

namespace astarscope::ui {

enum class Panel { Steps, Epochs, Loss, Map, All };

constexpr Names<5> enumNames(Panel)
{
    return {"steps", "epochs", "loss", "map", "all"};
}

constexpr Bounds sideBoundsMm{40, 600};
constexpr Bounds lineWidthBoundsPt{0.1, 6};
constexpr Bounds resolutionBounds{48, 600};

struct FigureOptions {
    std::optional<Panel> panel; ///< If unset: the map for a GIF, epochs for training, and otherwise steps.
    double widthMm = 183;
    std::optional<double> heightMm; ///< Follows from the width if unset.
    double lineWidthPt = 1.2;
    int dotsPerInch = 300; ///< Of a PNG, and of the map's bitmap in a PDF or SVG.
    PlotScales scales;
    Layers layers;
    std::optional<std::int32_t> step; ///< Of the map; the last if unset.
};

} // namespace astarscope::ui
