#include "ui/model/inputs/map_list.h"

#include "ui/common/wording.h"
#include "ui/model/inputs/bundled.h"

namespace astarscope::ui {

MapList::MapList()
{
    connect(&m_reading, &TaskGroup::busyChanged, this, &MapList::readNext, Qt::QueuedConnection);
}

void MapList::setFolder(const QString& folder)
{
    m_listing.replace([this, folder](const TaskLink& link) {
        link.post([this, paths = listAnyMaps(folder)] {
            m_reading.abandon();
            m_wanted.clear();
            beginResetModel();
            m_items.clear();
            for (const QString& path : paths)
                m_items.push_back({path});
            endResetModel();
            emit listed();
        });
    });
}

QModelIndex MapList::indexOf(const QString& path) const
{
    const auto item = std::ranges::find(m_items, path, &Item::path);
    return index(static_cast<int>(item - m_items.begin()));
}

int MapList::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_items.size());
}

QVariant MapList::data(const QModelIndex& index, int role) const
{
    const Item& item = m_items.at(index.row());
    const QString name = textOf(toPath(item.path).filename().string());
    switch (role) {
    case Qt::DisplayRole:
        return name + '\n' + item.summary;
    case Qt::DecorationRole:
        if (item.summary.isEmpty() && m_drawThumbnail)
            want(index.row());
        return item.thumbnail;
    case isBadRole:
        return item.isBad;
    case Qt::ToolTipRole:
        return toolTipOf(name + ": " + item.summary);
    case pathRole:
        return item.path;
    default:
        return {};
    }
}

void MapList::want(int row) const
{
    constexpr std::size_t mostWanted = 64; // Older ones have been scrolled out of sight.
    std::erase(m_wanted, row);
    m_wanted.push_back(row);
    if (m_wanted.size() > mostWanted)
        m_wanted.pop_front();
    QMetaObject::invokeMethod(const_cast<MapList*>(this), &MapList::readNext, Qt::QueuedConnection);
}

void MapList::readNext()
{
    std::erase_if(m_wanted, [this](int row) { return !m_items[row].summary.isEmpty(); });
    if (m_wanted.empty() || m_reading.isBusy())
        return;
    m_reading.start(
        [this, row = m_wanted.back(), path = m_items[m_wanted.back()].path](const TaskLink& link) {
            Item item{path};
            try {
                const MapReading reading = readAnyMap(path);
                item = {path, m_drawThumbnail(reading.map), textOf(reading.map.size, ", ", reading.format)};
            } catch (const std::exception& error) {
                item = {path, {}, plainText(error.what()).remove(path + ": "), true};
            }
            link.post([this, row, item] {
                m_items[row] = item;
                emit dataChanged(index(row), index(row));
            });
        });
}

} // namespace astarscope::ui
