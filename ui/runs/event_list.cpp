#include "ui/runs/event_list.h"

#include "ui/common/wording.h"
#include "ui/model/runs/player.h"
#include "ui/model/runs/session.h"
#include "ui/widgets/palette.h"

#include <QContextMenuEvent>

namespace astarscope::ui {

EventList::EventList(Session& session, Player& player) : m_session(session), m_player(player)
{
    setAccessibleName(tr("Events"));
    setWordWrap(true);
    setAlternatingRowColors(true);
    setResizeMode(Adjust);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setMinimumHeight(3 * fontMetrics().height() + 10);
    connect(this, &QListWidget::clicked, this, &EventList::jumpTo);
    connect(this, &QListWidget::activated, this, &EventList::jumpTo);
    refreshWith(session, this, [this] { refresh(); });
}

void EventList::refresh()
{
    constexpr std::size_t mostOfEachRun = 1000; // The latest; the run file has them all.
    const std::vector<Session::Entry>& entries = m_session.entries();
    const QStringList names = nameRuns(m_session.runs());
    std::vector<Row> rows;
    for (int index = 0; index < names.size(); ++index) {
        const Run& run = *entries[index].run;
        const std::span events(run.events());
        for (const RunEvent& event : events.last(std::min(events.size(), mostOfEachRun))) {
            if (event.position > m_session.uncovered())
                break;
            const QString place = run.training()
                                      ? textOf("epoch ", event.epoch)
                                      : names[index] + ", " + describePosition(run, event.position);
            rows.push_back({index, event.position, event.detail,
                            event.kind == EventKind::OutOfMemory || event.kind == EventKind::DeviceFailure ||
                                event.kind == EventKind::Failure,
                            capitalised(place) + textOf(": ", event.text)});
        }
    }
    if (rows == m_rows)
        return;

    m_rows = std::move(rows);
    clear();
    for (const Row& row : m_rows) {
        auto* const item = new QListWidgetItem(row.text, this);
        if (row.isFatal)
            item->setForeground(QColor(colours::alarm));
    }
    scrollToBottom();
}

void EventList::jumpTo(const QModelIndex& index)
{
    const Row row = m_rows.at(index.row());
    if (row.run >= std::ssize(m_session.entries()))
        return; // The list has yet to catch up.
    m_session.setFocus(row.run);
    const bool hasDetail = row.detail && *row.detail < m_session.focusedEntry()->run->details().size();
    if (hasDetail)
        m_session.showDetail(row.run, *row.detail);
    m_player.seek(hasDetail ? m_session.focusedRun()->lastPosition() : row.position);
}

void EventList::contextMenuEvent(QContextMenuEvent* event)
{
    if (currentRow() >= 0 && m_rows[currentRow()].isFatal)
        emit remediesWanted(m_rows[currentRow()].run, event->globalPos());
}

} // namespace astarscope::ui
