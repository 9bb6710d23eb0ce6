#include "ui/map/map_list_view.h"

#include "ui/map/map_raster.h"
#include "ui/model/file_opener.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/inputs/map_list.h"
#include "ui/model/jobs/job_control.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/icons.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace astarscope::ui {
namespace {

/// Every thumbnail has the same size, so that the names beside them line up.
constexpr QSize thumbnailSize{64, 40};

/// In the light theme's colours. Any thread may draw one.
QImage thumbnailOf(const OccupancyMap& map)
{
    constexpr int sharpness = 2; // Enough for a HiDPI screen.
    const QSize whole(map.size.width, map.size.height);
    QImage image = rasterise({.map = &map}, QRectF({}, whole),
                             whole.scaled(sharpness * thumbnailSize, Qt::KeepAspectRatio).expandedTo({1, 1}));
    image.setDevicePixelRatio(sharpness);
    return image;
}

/// A thumbnail, a name, and the map's size or why it cannot be read.
class MapRows : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {1, std::max(thumbnailSize.height(), 2 * option.fontMetrics.height()) + 10};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Colours& theme = colours();
        const bool isBad = index.data(MapList::isBadRole).toBool();
        if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver))
            painter->fillRect(option.rect,
                              option.state & QStyle::State_Selected ? theme.selection : theme.hover);
        const QRect place(option.rect.topLeft() + QPoint(8, 5), thumbnailSize);
        if (QImage image = index.data(Qt::DecorationRole).value<QImage>(); !image.isNull()) {
            if (theme.isDark)
                image.invertPixels();
            QRectF shown({}, image.deviceIndependentSize());
            shown.moveCenter(QRectF(place).center());
            painter->setRenderHint(QPainter::SmoothPixmapTransform);
            painter->drawImage(shown.toRect(), image);
            painter->setPen(theme.border);
            painter->drawRect(shown.toRect().adjusted(-1, -1, 0, 0));
        } else if (isBad) {
            iconOf(Tone::Failure).paint(painter, QRect(place.center() - QPoint(11, 11), QSize(22, 22)));
        }

        const QStringList lines = index.data().toString().split('\n');
        const QRect room = option.rect.adjusted(place.width() + 16, 0, -4, 0);
        const int middle = room.height() / 2;
        painter->setPen(theme.text);
        painter->drawText(room.adjusted(0, 0, 0, -middle), Qt::AlignBottom,
                          option.fontMetrics.elidedText(lines.front(), Qt::ElideMiddle, room.width()));
        painter->setPen(isBad ? theme.failure : theme.muted);
        painter->drawText(
            room.adjusted(0, middle, 0, 0), Qt::AlignTop,
            option.fontMetrics.elidedText(isBad ? lines.back() : lines.back().section(',', 0, 1),
                                          Qt::ElideRight, room.width()));
    }
};

} // namespace

MapListView::MapListView(MapDocument& document, MapList& maps, JobControl& jobs, FileOpener& files)
{
    setAccessibleName("Maps in the folder");
    maps.drawThumbnailsWith(thumbnailOf);
    setModel(&maps);
    setItemDelegate(new MapRows(this));
    setUniformItemSizes(true);
    setMouseTracking(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    const auto open = [&](const QModelIndex& index) {
        const QString path = index.data(MapList::pathRole).toString();
        if (path != document.path() || !jobs.showsDocument())
            files.open({path});
    };
    connect(this, &QListView::clicked, this, open);
    connect(this, &QListView::activated, this, open);
    const auto markOpenMap = [&] { setCurrentIndex(maps.indexOf(document.path())); };
    connect(&document, &MapDocument::opened, this, markOpenMap);
    connect(&maps, &MapList::listed, this, markOpenMap);
}

} // namespace astarscope::ui
