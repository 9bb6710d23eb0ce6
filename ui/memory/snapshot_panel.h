#pragma once

#include <QWidget>

namespace astarscope::ui {

class BarList;
class ElidingLabel;
class SegmentMap;
class Session;

/// The segments and blocks of the snapshot in focus, at the cursor and in the colours of their lines.
class SnapshotPanel : public QWidget {
    Q_OBJECT

public:
    explicit SnapshotPanel(const Session& session);

private:
    void refresh();
    void showEvent(QShowEvent* event) override;

    const Session& m_session;
    ElidingLabel* m_place;
    BarList* m_shares;
    SegmentMap* m_segments;
};

} // namespace astarscope::ui
