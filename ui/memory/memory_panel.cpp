#include "ui/memory/memory_panel.h"

#include "ui/common/wording.h"
#include "ui/memory/memory_rows.h"
#include "ui/memory/segment_map.h"
#include "ui/model/runs/session.h"

#include <QComboBox>
#include <QHeaderView>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

namespace astarscope::ui {

MemoryPanel::MemoryPanel(Session& session)
    : m_session(session),
      m_runTabs(new QTabBar),
      m_summary(new FigureTable(2)),
      m_details(new QTabWidget),
      m_segments(new SegmentMap),
      m_pool(new QComboBox),
      m_statistics(new FigureTable(5))
{
    m_runTabs->setObjectName("runs");
    m_runTabs->setAccessibleName(tr("Run in focus"));
    m_runTabs->setUsesScrollButtons(true);
    m_summary->setObjectName("summary");
    m_summary->setAccessibleName(tr("Memory at the cursor"));
    m_summary->setIconSize({10, 10});

    m_details->tabBar()->setAccessibleName(tr("Details"));
    m_details->addTab(m_segments, tr("Segments and blocks"));
    m_details->addTab(makeStatisticsPage(), tr("Statistics"));
    auto* const splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_summary);
    splitter->addWidget(m_details);
    splitter->setSizes({560, 440});

    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->setSpacing(0);
    layout->addWidget(m_runTabs);
    layout->addWidget(splitter);

    connect(m_runTabs, &QTabBar::currentChanged, &session, &Session::setFocus);
    connect(m_details, &QTabWidget::currentChanged, this, &MemoryPanel::refresh);
    connect(m_pool, &QComboBox::currentIndexChanged, this, &MemoryPanel::refresh);
    refreshWith(session, this, [this] { refresh(); });
}

QWidget* MemoryPanel::makeStatisticsPage()
{
    m_pool->setAccessibleName(tr("Pool"));
    m_pool->addItems({tr("Both pools"), tr("Small pool: up to 1 MiB"), tr("Large pool")});
    m_statistics->setObjectName("statistics");
    m_statistics->setAccessibleName(tr("Allocator statistics"));
    m_statistics->setHeaderLabels({{}, tr("Current"), tr("Peak"), tr("Added"), tr("Freed")});
    m_statistics->setHeaderHidden(false);
    m_statistics->header()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);

    auto* const page = new QWidget;
    auto* const layout = new QVBoxLayout(page);
    layout->setContentsMargins(2, 4, 2, 2);
    layout->addWidget(m_pool);
    layout->addWidget(m_statistics);
    return page;
}

void MemoryPanel::refresh()
{
    refreshRunTabs();
    const Run* const run = m_session.focusedRun();
    if (!run || !run->start()) {
        m_summary->setRows({});
        m_statistics->setRows({});
        m_segments->setSegments({});
        return;
    }
    constexpr std::array pools{&PooledStat::all, &PooledStat::smallPool, &PooledStat::largePool};
    const std::int32_t position = m_session.focusedPosition();
    m_summary->setRows(summaryRows(m_session));
    m_details->setVisible(!run->memory().samples().empty());
    if (m_details->currentWidget() == m_segments)
        m_segments->setSegments(run->memory().layoutAt(position));
    else
        m_statistics->setRows(
            statisticRows(run->memory().statsAt(position), pools.at(m_pool->currentIndex())));
}

void MemoryPanel::refreshRunTabs()
{
    const QSignalBlocker blocker(m_runTabs);
    const bool areTrainings = m_session.trainings().size() == m_session.entries().size();
    const QStringList names =
        areTrainings ? nameTrainings(m_session.trainings()) : nameRuns(m_session.runs());
    while (m_runTabs->count() > names.size())
        m_runTabs->removeTab(0);
    for (int index = 0; index < names.size(); ++index) {
        if (index == m_runTabs->count())
            m_runTabs->addTab({});
        const QString title = withoutMnemonics(capitalised(names[index])) +
                              (m_session.entries()[index].isPinned ? tr(" (pinned)") : "");
        if (m_runTabs->tabText(index) != title)
            m_runTabs->setTabText(index, title);
    }
    m_runTabs->setCurrentIndex(m_session.focus());
    m_runTabs->setVisible(names.size() > 1);
}

} // namespace astarscope::ui
