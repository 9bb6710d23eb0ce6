#include "ui/runs/mark_list.h"

#include "ui/common/wording.h"
#include "ui/model/runs/player.h"
#include "ui/model/runs/session.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"

#include <QHeaderView>
#include <QPlainTextEdit>
#include <QTreeWidget>

namespace astarscope::ui {

MarkList::MarkList(const Session& session, Player& player)
    : m_session(session), m_list(new QTreeWidget), m_detail(new QPlainTextEdit)
{
    m_list->setAccessibleName("Events");
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setMinimumHeight(2 * fontMetrics().height());
    m_list->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    m_detail->setAccessibleName("The event's detail");
    m_detail->setReadOnly(true);
    m_detail->setFrameShape(QFrame::NoFrame);
    m_detail->hide();
    makeColumn(this, {.margins = {8, 2, 4, 2}}, {{m_list, 1}, {m_detail, 3}});

    const auto choose = [this, &player](QTreeWidgetItem* item) {
        const LineTimeline::Mark& mark = m_marks.at(m_list->indexOfTopLevelItem(item));
        showDetail(mark.isOom ? &mark : nullptr);
        player.seek(mark.first);
    };
    connect(m_list, &QTreeWidget::itemClicked, this, choose);
    connect(m_list, &QTreeWidget::itemActivated, this, choose);
    refreshWith(session, this, [this] { refresh(); });
}

void MarkList::refresh()
{
    if (const std::pair now{m_session.revision(), m_session.focus()}; std::exchange(m_seen, now) == now)
        return;
    m_list->clear();
    m_marks.clear();
    const auto add = [&](const LineTimeline::Mark& mark, const QString& place) {
        m_marks.push_back(mark);
        (new QTreeWidgetItem(m_list, {capitalised(place), mark.isOom ? "Out of memory" : textOf(mark.text)}))
            ->setIcon(0, iconOf(mark.isOom ? Tone::Failure : Tone::Neutral));
    };
    const Session::Entry* const entry = m_session.focusedEntry();
    if (const LineTimeline* const timeline = entry ? entry->steps()->lines().get() : nullptr) {
        for (int annotationsLeft = 1000; const LineTimeline::Mark& mark : timeline->marks) {
            if (mark.isOom || --annotationsLeft >= 0)
                add(mark, textOf(timeline->describe(mark.first)).section(" of ", 0, 0));
        }
    }
    if (entry && m_marks.empty() && entry->run->oom()) { // It is in another batch than the one on show.
        const OomEvent& oom = *entry->run->oom();
        add({Run::cleanupPosition, Run::cleanupPosition, true, oom.message,
             oom.profile ? oom.profile->traceback : std::vector<SourceLine>()},
            textOf("epoch ", oom.report.stamp.epoch, ", batch ", oom.report.stamp.batch));
    }
    const auto lastOom =
        std::find_if(m_marks.rbegin(), m_marks.rend(), std::mem_fn(&LineTimeline::Mark::isOom));
    showDetail(lastOom == m_marks.rend() ? nullptr : &*lastOom);
    emit countChanged(static_cast<int>(m_marks.size()));
}

void MarkList::showDetail(const LineTimeline::Mark* mark)
{
    m_detail->setVisible(mark != nullptr);
    if (!mark)
        return;
    QStringList lines{textOf(mark->text)};
    for (auto frame = mark->traceback.rbegin(); frame != mark->traceback.rend(); ++frame) {
        lines << textOf(frame == mark->traceback.rbegin() ? "At " : "from ", describe(*frame), ", in ",
                        frame->function, frame->source.empty() ? "" : ": ", frame->source);
    }
    m_detail->setPlainText(lines.join('\n'));
}

} // namespace astarscope::ui
