#pragma once

#include <QWidget>

class QComboBox;
class QTabBar;
class QTabWidget;

namespace astarscope::ui {

class FigureTable;
class SegmentMap;
class Session;

/// The focused run's memory at the cursor: a summary, its segments and blocks, and all its statistics.
class MemoryPanel : public QWidget {
    Q_OBJECT

public:
    explicit MemoryPanel(Session& session);

private:
    QWidget* makeStatisticsPage();
    void refresh();
    void refreshRunTabs();

    Session& m_session;
    QTabBar* m_runTabs;
    FigureTable* m_summary;
    QTabWidget* m_details;
    SegmentMap* m_segments;
    QComboBox* m_pool;
    FigureTable* m_statistics;
};

} // namespace astarscope::ui
