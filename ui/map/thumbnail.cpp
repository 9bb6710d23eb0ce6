#include "ui/map/thumbnail.h"

#include "ui/map/map_raster.h"

namespace astarscope::ui {

QImage thumbnailOf(const OccupancyMap& map)
{
    constexpr int sharpness = 2; // Enough for a HiDPI screen.
    const QSize whole(map.size.width, map.size.height);
    QImage image = rasterise({.map = &map}, QRectF({}, whole),
                             whole.scaled(sharpness * thumbnailSize, Qt::KeepAspectRatio).expandedTo({1, 1}));
    image.setDevicePixelRatio(sharpness);
    return image;
}

} // namespace astarscope::ui
