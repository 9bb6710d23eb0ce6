#include "ui/map/thumbnail.h"

#include "ui/map/map_raster.h"
#include "ui/widgets/palette.h"

#include <QPainter>

namespace astarscope::ui {
namespace {

constexpr int sharpness = 2; // Enough for a HiDPI screen.

QImage emptyImage()
{
    QImage image(sharpness * thumbnailSize, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    return image;
}

QImage sharp(QImage image)
{
    image.setDevicePixelRatio(sharpness);
    return image;
}

} // namespace

QImage blankThumbnail()
{
    return sharp(emptyImage());
}

QImage thumbnailOf(const OccupancyMap& map)
{
    QImage image = emptyImage();
    const QSize whole(map.size.width, map.size.height);
    QRect place({}, whole.scaled(image.size(), Qt::KeepAspectRatio).expandedTo({1, 1}));
    place.moveCenter(image.rect().center());
    QPainter painter(&image);
    painter.drawImage(place, rasterise({.map = &map}, QRectF({}, whole), place.size()).image);
    painter.setPen(Qt::gray);
    painter.drawRect(place.adjusted(0, 0, -1, -1));
    painter.end();
    return sharp(image);
}

QImage crossedThumbnail()
{
    QImage image = emptyImage();
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(colours::alarm), 3 * sharpness));
    painter.translate(image.rect().center());
    constexpr int arm = 9 * sharpness;
    painter.drawLine(-arm, -arm, arm, arm);
    painter.drawLine(-arm, arm, arm, -arm);
    painter.end();
    return sharp(image);
}

} // namespace astarscope::ui
