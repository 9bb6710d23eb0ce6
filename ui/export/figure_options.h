#pragma once

#include "core/settings/setting.h"
#include "ui/map/layers.h"
#include "ui/plot/plot_scales.h"

#include <set>

namespace astarscope::ui {

constexpr Bounds sideBoundsMm{40, 600};
constexpr Bounds lineWidthBoundsPt{0.1, 6};
constexpr Bounds fontSizeBoundsPt{4, 24};
constexpr Bounds resolutionBounds{48, 600};

/// What can be drawn: the charts' plots, and then "map" and "all".
std::vector<std::string> plotNames();

/// A number, or a size such as 300MiB. Throws InputError.
double parseLimit(const std::string& text);

struct FigureOptions {
    /// If empty: the map for a GIF, lines for a profile, epochs for training, and otherwise steps.
    std::string plot;
    std::string title;
    std::set<std::string> series; ///< Empty for the usual ones. A chart with none of them is left out.
    double widthMm = 183;
    std::optional<double> heightMm; ///< Follows from the width if unset.
    double lineWidthPt = 1.2;
    std::optional<double> fontSizePt; ///< If unset, 7 for one column and 8 for two.
    int dotsPerInch = 300;            ///< Of a PNG, and of the map's bitmap in a PDF or SVG.
    PlotScales scales;                ///< The limits of y are the first chart's alone.
    Layers layers;
    std::optional<std::int32_t> step; ///< Of the maps and the segments; the last if unset.
    bool showsEveryMap = true;        ///< Otherwise "map" has only the main one, as "all" always does.
};

} // namespace astarscope::ui
