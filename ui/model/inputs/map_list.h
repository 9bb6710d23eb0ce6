#pragma once

#include "core/maps/occupancy_map.h"
#include "ui/common/task_group.h"

#include <QAbstractListModel>
#include <QImage>

namespace astarscope::ui {

/// The maps in a folder. A map is read for its thumbnail only once a view asks for it.
class MapList : public QAbstractListModel {
    Q_OBJECT

public:
    static constexpr int pathRole = Qt::UserRole;
    static constexpr int isBadRole = Qt::UserRole + 1;

    using DrawThumbnail = QImage (*)(const OccupancyMap&);

    MapList();

    /// It is called in the background. A map that is unread or bad has a null thumbnail.
    void drawThumbnailsWith(DrawThumbnail draw) { m_drawThumbnail = draw; }

    /// Lists in the background, and then emits listed().
    void setFolder(const QString& folder);

    const TaskGroup& listingTasks() const { return m_listing; }
    QModelIndex indexOf(const QString& path) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

signals:
    void listed();

private:
    struct Item {
        QString path;
        QImage thumbnail;
        QString summary; ///< Its size and format, or why it cannot be read. Empty until that is known.
        bool isBad = false;
    };

    void want(int row) const;
    void readNext();

    DrawThumbnail m_drawThumbnail = nullptr;
    std::vector<Item> m_items;
    mutable std::deque<int> m_wanted; ///< The latest is at the back, and is read first.
    TaskGroup m_listing;
    TaskGroup m_reading;
};

} // namespace astarscope::ui
