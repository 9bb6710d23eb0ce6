#include "ui/memory/memory_panels.h"

#include "ui/common/wording.h"
#include "ui/memory/memory_rows.h"
#include "ui/memory/segment_map.h"
#include "ui/widgets/bar_list.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/eliding_label.h"
#include "ui/widgets/fold.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/text_box.h"

#include <QComboBox>
#include <QHeaderView>

namespace astarscope::ui {
namespace {

std::vector<BarList::Bar> holderBars(const OwnerBytes& byOwner, std::int64_t allocated, std::int64_t reserved,
                                     std::int64_t budget)
{
    const auto barOf = [](const QString& name, std::int64_t bytes, std::int64_t whole, const QColor& colour) {
        return BarList::Bar{
            name, textOf(formatBytes(bytes)),
            static_cast<double>(bytes) / static_cast<double>(std::max<std::int64_t>(whole, 1)), colour};
    };
    const bool isNearlyFull = reserved >= budget - budget / 10;
    std::vector bars{
        barOf("Reserved", reserved, budget, isNearlyFull ? colours().failure : colours().accent)};
    bars.front().amount += textOf(" of ", formatBytes(budget));
    for (const Owner owner : OomReport{.byOwner = byOwner}.topOwners())
        bars.push_back(
            barOf(capitalised(textOf(describe(owner))), byOwner[owner], reserved, colours().of(owner)));
    if (bars.size() == 1) // Another program's figures have no owners.
        bars.push_back(barOf("Allocated", allocated, reserved, colours().of(Owner::Activations)));
    bars.push_back(barOf("Cached, and free", reserved - allocated, reserved, colours().border));
    return bars;
}

class MemoryPanel final : public QWidget {
public:
    explicit MemoryPanel(const Session& session) : m_session(session)
    {
        m_holders->setObjectName("holders");
        m_holders->setAccessibleName("Who holds the memory");
        m_summary->setObjectName("summary");
        m_summary->setAccessibleName("Memory at the cursor");
        m_summary->setIconSize({10, 10});
        m_pool->setAccessibleName("Pool");
        m_pool->addItems({"Both pools", "Small pool: up to 1 MiB", "Large pool"});
        m_statistics->setObjectName("statistics");
        m_statistics->setAccessibleName("Allocator statistics");
        m_statistics->setHeaderLabels({{}, "Current", "Peak", "Added", "Freed"});
        m_statistics->setHeaderHidden(false);
        m_statistics->setFocusPolicy(Qt::TabFocus); // It may have to be scrolled sideways.
        m_statistics->header()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
        for (FigureTable* table : {m_summary, m_statistics})
            table->setFont(scaled(font(), 0.93));
        makeColumn(this, {.spacing = formSpacing},
                   {m_place, m_holders, m_segments, m_summaryFold, m_statisticsFold});

        connect(m_summaryFold, &Fold::opened, this, &MemoryPanel::refresh);
        connect(m_statisticsFold, &Fold::opened, this, &MemoryPanel::refresh);
        connect(m_pool, &QComboBox::currentIndexChanged, this, &MemoryPanel::refresh);
        refreshWith(session, this, [this] { refresh(); });
    }

private:
    void refresh()
    {
        const Run* const run = m_session.focusedRun();
        if (!run || !run->start() || !isVisible())
            return;
        const std::int32_t position = m_session.focusedPosition();
        const std::vector<EpochEnd>& epochs = m_session.focusedEntry()->run->epochs();
        const QString name = m_session.namedRuns()[m_session.focus()].name;
        const bool hasSteps = !run->memory().samples().empty();
        if (hasSteps || epochs.empty()) {
            const MemorySample sample = run->memory().sampleAt(position);
            m_place->setText(name + ", " + describePosition(*run, position));
            m_holders->setBars(
                holderBars(sample.byOwner, sample.allocated, sample.reserved, run->start()->budget));
            m_segments->setSegments(run->memory().layoutAt(position));
        } else {
            m_place->setText(name + textOf(", after epoch ", epochs.back().epoch));
            m_holders->setBars(holderBars(epochs.back().byOwner, epochs.back().allocated,
                                          epochs.back().reserved, run->start()->budget));
        }
        m_segments->setVisible(hasSteps);
        m_statisticsFold->setVisible(hasSteps);

        constexpr std::array pools{&PooledStat::all, &PooledStat::smallPool, &PooledStat::largePool};
        if (m_summaryFold->isOpen())
            m_summary->setRows(summaryRows(m_session));
        if (m_statisticsFold->isOpen())
            m_statistics->setRows(
                statisticRows(run->memory().statsAt(position), pools.at(m_pool->currentIndex())));
    }

    void showEvent(QShowEvent* /*event*/) override { refresh(); }

    const Session& m_session;
    ElidingLabel* m_place = new ElidingLabel(QPalette::PlaceholderText);
    BarList* m_holders = new BarList;
    SegmentMap* m_segments = new SegmentMap;
    FigureTable* m_summary = new FigureTable(2);
    QComboBox* m_pool = new QComboBox;
    FigureTable* m_statistics = new FigureTable(5);
    Fold* m_summaryFold = new Fold("All figures", {m_summary});
    Fold* m_statisticsFold = new Fold("Allocator statistics", {m_pool, m_statistics});
};

} // namespace

QWidget* makeMemoryPanel(const Session& session)
{
    return new MemoryPanel(session);
}

} // namespace astarscope::ui
