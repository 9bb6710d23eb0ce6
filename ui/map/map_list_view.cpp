#include "ui/map/map_list_view.h"

#include "ui/map/thumbnail.h"
#include "ui/model/file_opener.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/inputs/map_list.h"
#include "ui/model/jobs/job_control.h"
#include "ui/widgets/palette.h"

#include <QStyledItemDelegate>

namespace astarscope::ui {
namespace {

/// Rows as high as a thumbnail and as wide as the view, so that a long name or reason wraps or is cut short.
class FixedRows : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {1, std::max(thumbnailSize.height(), 3 * option.fontMetrics.height()) + 4};
    }

private:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        const bool isBad = index.data(MapList::isBadRole).toBool();
        if (isBad)
            option->palette.setColor(QPalette::Text, QColor(colours::alarm));
        if (option->icon.isNull())
            option->icon = isBad ? m_crossed : m_blank;
        option->decorationSize = thumbnailSize;
    }

    QIcon m_blank{QPixmap::fromImage(blankThumbnail())};
    QIcon m_crossed{QPixmap::fromImage(crossedThumbnail())};
};

} // namespace

MapListView::MapListView(MapDocument& document, MapList& maps, JobControl& jobs, FileOpener& files)
{
    setAccessibleName(tr("Maps in the folder"));
    maps.drawThumbnailsWith(thumbnailOf);
    setModel(&maps);
    setItemDelegate(new FixedRows(this));
    setUniformItemSizes(true);
    setWordWrap(true);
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
