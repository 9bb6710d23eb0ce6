#include "ui/runs/event_list.h"

#include "ui/common/wording.h"
#include "ui/model/jobs/job_control.h"
#include "ui/model/jobs/retries.h"
#include "ui/model/settings/settings_store.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"

#include <QHeaderView>
#include <QLabel>
#include <QPushButton>

namespace astarscope::ui {
namespace {

std::pair<Tone, QString> summaryOf(EventKind kind)
{
    switch (kind) {
    case EventKind::OutOfMemory:
        return {Tone::Failure, "Out of memory"};
    case EventKind::Retry:
        return {Tone::Neutral, "Retried"};
    case EventKind::CacheRelease:
        return {Tone::Neutral, "Cache emptied"};
    case EventKind::DeviceFailure:
        return {Tone::Failure, "Device failed"};
    case EventKind::Split:
        return {Tone::Warning, "Batch split"};
    case EventKind::Failure:
        break;
    }
    return {Tone::Failure, "Failed"};
}

} // namespace

EventList::EventList(JobControl& jobs, const SettingsStore& settings) : m_jobs(jobs), m_settings(settings)
{
    setAccessibleName("Events");
    setColumnCount(2);
    setHeaderHidden(true);
    setIndentation(0);
    setAllColumnsShowFocus(true);
    setExpandsOnDoubleClick(false);
    setTextElideMode(Qt::ElideMiddle);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setViewportMargins(8, 2, 4, 2);
    setMinimumHeight(4 * fontMetrics().height());
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->resizeSection(1,
                            fontMetrics().horizontalAdvance(summaryOf(EventKind::OutOfMemory).second) + 12);
    connect(this, &QTreeWidget::itemClicked, this, &EventList::choose);
    connect(this, &QTreeWidget::itemActivated, this, &EventList::choose);
    refreshWith(jobs.session(), this, [this] { refresh(); });
}

void EventList::refresh()
{
    constexpr std::size_t mostOfEachRun = 1000; // The latest; the run file has them all.
    const Session& session = m_jobs.session();
    std::vector<Row> rows;
    for (int index = 0; index < std::ssize(session.entries()); ++index) {
        const Session::Entry& entry = session.entries()[index];
        const std::vector<RunEvent>& events = entry.run->events();
        for (std::size_t event = events.size() - std::min(events.size(), mostOfEachRun);
             event < events.size() && events[event].position <= session.uncovered(); ++event) {
            // Every learned search gives its encoder's memory back, which is no event to its user.
            if (events[event].kind == EventKind::CacheRelease && events[event].position == 0 &&
                entry.run->search() && isLearned(entry.run->search()->start()))
                continue;
            rows.push_back({index, entry.id, event,
                            session.entries().size() > 1 ? session.namedRuns()[index].name : QString()});
        }
    }
    if (rows == m_rows)
        return;
    if (rows.size() < m_rows.size() || !std::equal(m_rows.begin(), m_rows.end(), rows.begin())) {
        m_detail = nullptr;
        clear();
    }
    m_rows = std::move(rows);
    for (const Row& row : std::span(m_rows).subspan(topLevelItemCount())) {
        const Run& run = *session.entries()[row.run].run;
        const RunEvent& event = run.events()[row.event];
        const auto [tone, what] = summaryOf(event.kind);
        const QString place =
            run.training() ? textOf("epoch ", event.epoch) : describePosition(run, event.position);
        auto* const item = new QTreeWidgetItem(
            this, {row.runName.isEmpty() ? capitalised(place) : row.runName + ", " + place, what});
        item->setIcon(0, iconOf(tone));
    }
    emit countChanged(topLevelItemCount());
    if (!m_detail)
        QMetaObject::invokeMethod(this, &QTreeWidget::scrollToBottom,
                                  Qt::QueuedConnection); // Once it has its size.
}

void EventList::choose(QTreeWidgetItem* item)
{
    Session& session = m_jobs.session();
    const int place = indexOfTopLevelItem(item);
    if (place < 0)
        return;
    const Row row = m_rows.at(place);
    if (row.run >= std::ssize(session.entries()) ||
        row.event >= session.entries()[row.run].run->events().size())
        return; // The list has yet to catch up.

    const bool wasOpen = m_detail && m_detail->parent() == item;
    delete std::exchange(m_detail, nullptr);
    if (!wasOpen) {
        m_detail = new QTreeWidgetItem(item);
        m_detail->setFlags(Qt::ItemIsEnabled);
        m_detail->setFirstColumnSpanned(true);
        setItemWidget(m_detail, 0, makeDetail(row));
        item->setExpanded(true);
        fitDetail();
        scrollToItem(item, PositionAtTop);
    }

    const RunEvent event = session.entries()[row.run].run->events()[row.event];
    session.setFocus(row.run);
    const bool hasSearch = event.detail && *event.detail < session.focusedEntry()->run->keptSearches().size();
    if (hasSearch)
        session.showKeptSearch(row.run, *event.detail);
    m_jobs.player().seek(hasSearch ? session.focusedRun()->lastPosition() : event.position);
}

QWidget* EventList::makeDetail(const Row& row)
{
    const RunEvent& event = m_jobs.session().entries()[row.run].run->events()[row.event];
    auto* const detail = new QWidget;
    QBoxLayout* const column = makeColumn(detail, {.margins = {4, 4, 4, 8}, .spacing = 4});
    for (const Retry& retry : event.kind == EventKind::OutOfMemory
                                  ? retriesFor(m_jobs.session(), row.run, m_settings.get())
                                  : std::vector<Retry>()) {
        auto* const button = new QPushButton(retry.label);
        // Queued, since a retry clears the list, and this button with it.
        connect(
            button, &QPushButton::clicked, this,
            [this, row, retry] { m_jobs.retry(row.run, retry.settings); }, Qt::QueuedConnection);
        column->addWidget(button);
    }
    QLabel* const text = makeNote(textOf(event.text));
    text->setObjectName("eventDetail");
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    column->addWidget(text);
    return detail;
}

void EventList::fitDetail()
{
    if (m_detail)
        m_detail->setSizeHint(0, {1, itemWidget(m_detail, 0)->heightForWidth(viewport()->width())});
}

void EventList::resizeEvent(QResizeEvent* event)
{
    QTreeWidget::resizeEvent(event);
    fitDetail();
}

} // namespace astarscope::ui
