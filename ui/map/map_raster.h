#pragma once

#include "ui/map/shading.h"
#include "ui/widgets/colours.h"

#include <QImage>

namespace astarscope::ui {

/// A map, and a search on it as it stood after one step.
struct MapScene {
    const OccupancyMap* map = nullptr;
    Endpoints endpoints;
    const SearchReplay* search = nullptr; ///< Null before there is one.
    std::int32_t step = 0;
    Layers layers;
    std::optional<Shading> shading;
    const Colours* colours = &lightColours;

    static MapScene of(const SearchReplay& search, std::int32_t step, const Layers& layers = {});

    bool showsCoarseGraph() const
    {
        return layers.coarseGraph && search && !search->start().coarseCells.empty();
    }
    bool showsPicture() const { return layers.picture && map->picture; }
    /// A picture's own is a secret, until the picture is taken away.
    bool showsTerrain() const { return !map->costs.empty() && layers.picture == !map->picture; }
    std::span<const std::int32_t> demonstration() const
    {
        return search && layers.demonstration ? std::span(search->start().demonstration)
                                              : std::span<const std::int32_t>();
    }
};

/// Draws a part of the map, given in cells, at exactly `pixels`. Large cells have sharp edges. Where many
/// share a pixel they are mixed, with walls and the frontier weighted so that thin lines stay in sight.
QImage rasterise(const MapScene& scene, const QRectF& cells, QSize pixels);

} // namespace astarscope::ui
