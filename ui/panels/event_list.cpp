#include "ui/panels/event_list.h"

#include "ui/model/player.h"
#include "ui/model/session.h"
#include "ui/palette.h"
#include "ui/wording.h"

#include <QHeaderView>

namespace astarscope::ui {
namespace {

enum Column { RunColumn, StepColumn, KindColumn, TextColumn };

QString titleOf(EventKind kind)
{
    constexpr std::array<const char*, enumCount<EventKind>> titles{"Out of memory", "Retry", "Cache release",
                                                                   "Device failure"};
    return titles.at(static_cast<std::size_t>(kind));
}

} // namespace

EventList::EventList(Session& session, Player& player) : m_session(session), m_player(player)
{
    setAccessibleName(tr("Events"));
    setColumnCount(TextColumn + 1);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setWordWrap(true);
    setVerticalScrollMode(ScrollPerPixel);
    setMinimumHeight(3 * fontMetrics().height() + 10);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(TextColumn, QHeaderView::Stretch);
    connect(header(), &QHeaderView::sectionResized, this,
            [this] { scheduleDelayedItemsLayout(); }); // Rewraps.
    connect(this, &QTreeWidget::clicked, this, &EventList::jumpTo);
    connect(this, &QTreeWidget::activated, this, &EventList::jumpTo);
    refreshWith(session, this, [this] { refresh(); });
}

void EventList::refresh()
{
    constexpr std::size_t mostOfEachRun = 1000; // The latest; the CSV has them all.
    const Runs runs = m_session.runs();
    const QStringList names = nameRuns(runs);
    std::vector<Row> rows;
    for (int index = 0; index < names.size(); ++index) {
        const std::span events(runs[index]->events());
        for (const RunEvent& event : events.last(std::min(events.size(), mostOfEachRun))) {
            if (event.position <= m_session.uncovered())
                rows.push_back({index,
                                event.position,
                                {names[index], describePosition(*runs[index], event.position),
                                 titleOf(event.kind), words(event.text)}});
        }
    }
    if (rows == m_rows)
        return;

    m_rows = std::move(rows);
    clear();
    for (const Row& row : m_rows) {
        auto* const item = new QTreeWidgetItem(this, row.columns);
        item->setToolTip(TextColumn, toolTipOf(row.columns[TextColumn]));
        for (const Column column : {RunColumn, StepColumn, KindColumn})
            item->setTextAlignment(column, Qt::AlignTop);
        if (row.columns[KindColumn] == titleOf(EventKind::OutOfMemory))
            item->setForeground(KindColumn, QColor(colours::alarm));
    }
    scrollToBottom();
}

void EventList::jumpTo(const QModelIndex& index)
{
    const Row& row = m_rows.at(index.row());
    m_session.setFocus(row.run);
    m_player.seek(row.position);
}

} // namespace astarscope::ui
