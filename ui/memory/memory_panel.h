#pragma once

#include <QWidget>

class QComboBox;

namespace astarscope::ui {

class BarList;
class ElidingLabel;
class FigureTable;
class Fold;
class SegmentMap;
class Session;

/// Who holds the focused run's memory at the cursor, and in which blocks. Its figures and statistics are
/// folded away.
class MemoryPanel : public QWidget {
    Q_OBJECT

public:
    explicit MemoryPanel(const Session& session);

private:
    void refresh();
    void showEvent(QShowEvent* event) override;

    const Session& m_session;
    ElidingLabel* m_place;
    BarList* m_holders;
    SegmentMap* m_segments;
    FigureTable* m_summary;
    QComboBox* m_pool;
    FigureTable* m_statistics;
    Fold* m_summaryFold;
    Fold* m_statisticsFold;
};

} // namespace astarscope::ui
