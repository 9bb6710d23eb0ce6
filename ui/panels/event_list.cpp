#include "ui/panels/event_list.h"

#include "ui/model/player.h"
#include "ui/model/session.h"
#include "ui/palette.h"
#include "ui/wording.h"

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
    constexpr std::size_t mostOfEachRun = 1000; // The latest; the CSV has them all.
    const Runs runs = m_session.runs();
    const QStringList names = nameRuns(runs);
    std::vector<Row> rows;
    for (int index = 0; index < names.size(); ++index) {
        const std::span events(runs[index]->events());
        for (const RunEvent& event : events.last(std::min(events.size(), mostOfEachRun))) {
            if (event.position > m_session.uncovered())
                break;
            rows.push_back({index, event.position,
                            event.kind == EventKind::OutOfMemory || event.kind == EventKind::DeviceFailure ||
                                event.kind == EventKind::Failure,
                            names[index] + ", " +
                                (event.epoch > 0 ? words("epoch ", event.epoch)
                                                 : describePosition(*runs[index], event.position)) +
                                words(": ", event.text)});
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
    const Row& row = m_rows.at(index.row());
    m_session.setFocus(row.run);
    m_player.seek(row.position);
}

} // namespace astarscope::ui
