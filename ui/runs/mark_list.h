#pragma once

#include "core/profiler/line_timeline.h"

#include <QWidget>

class QPlainTextEdit;
class QTreeWidget;

namespace astarscope::ui {

class Player;
class Session;

/// The OOMs and annotations of the profile in focus. Choosing one moves the cursor there, and tells its
/// detail.
class MarkList : public QWidget {
    Q_OBJECT

public:
    MarkList(const Session& session, Player& player);

signals:
    void countChanged(int count);

private:
    void refresh();
    void showDetail(const LineTimeline::Mark* mark);

    const Session& m_session;
    QTreeWidget* m_list;
    QPlainTextEdit* m_detail;
    std::vector<LineTimeline::Mark> m_marks;
    std::pair<std::int64_t, int> m_seen{-1, 0}; ///< The session's revision and focus.
};

} // namespace astarscope::ui
