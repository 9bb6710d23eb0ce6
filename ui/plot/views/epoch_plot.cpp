#include "ui/plot/views/epoch_plot.h"

#include "core/profiler/training_verdict.h"
#include "ui/common/wording.h"
#include "ui/model/runs/player.h"
#include "ui/model/runs/session.h"
#include "ui/plot/charts/chart_kinds.h"
#include "ui/widgets/forms.h"

#include <QMouseEvent>
#include <QToolTip>

namespace astarscope::ui {

EpochPlot::EpochPlot(const ChartKind& kind, Session& session, Player& player)
    : m_kind(kind), m_session(session), m_player(player)
{
    setAccessibleName(kind.title);
    setObjectName(accessibleName());
    setCursor(Qt::PointingHandCursor);
    connect(&session, &Session::changed, this, &EpochPlot::refresh);
}

void EpochPlot::setLogMemory(bool isLogarithmic)
{
    if (std::exchange(m_logMemory, isLogarithmic) != isLogarithmic)
        invalidate();
}

QPointF EpochPlot::markOf(int run) const
{
    const Run& training = *m_session.entries().at(run).run;
    return pixelOf({1.0 * training.oom()->report.stamp.epoch, static_cast<double>(training.start()->budget)});
}

void EpochPlot::refresh()
{
    if (std::exchange(m_drawnRevision, m_session.revision()) != m_session.revision())
        invalidate();
    const Run* const run = m_session.focusedRun();
    setCursorLine(run && run->origin() && m_session.focusedEntry()->detail
                      ? std::optional<double>(run->origin()->epoch)
                      : std::nullopt);
}

Chart EpochPlot::build(const ChartLook& look) const
{
    NamedRuns trainings = m_session.namedRuns();
    std::erase_if(trainings, [](const NamedRun& each) { return !each.run->training(); });
    return m_kind.build(
        {.runs = trainings, .look = look, .scales = {.logMemory = m_logMemory}, .isLive = true});
}

void EpochPlot::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton)
        return;
    if (m_session.showEpoch(std::max(1, qRound(positionAt(event->position().x())))))
        m_player.playFromStart();
    for (int index = 0; index < std::ssize(m_session.entries()) && m_kind.showsMemory; ++index) {
        const Run& run = *m_session.entries()[index].run;
        if (run.training() && run.oom() && QLineF(event->position(), markOf(index)).length() <= 10)
            emit oomClicked(index, event->globalPosition().toPoint());
    }
}

bool EpochPlot::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return LivePlot::event(event);
    const auto& help = static_cast<QHelpEvent&>(*event);
    QString text;
    for (const Run* run : m_session.trainings()) {
        if (const EpochEnd* const epoch = findEpoch(*run, qRound(positionAt(help.pos().x()))))
            text += toolTipOf(textOf(describe(*epoch)));
    }
    QToolTip::showText(help.globalPos(),
                       text + toolTipOf("Click an epoch to step through its hardest search."), this);
    return true;
}

QWidget* makeTrainingPlots(Session& session, Player& player)
{
    QBoxLayout* const column = makeColumn(new QWidget, {.margins = {4, 4, 4, 4}});
    std::map<std::string, QHBoxLayout*> rows;
    for (const ChartKind& kind : chartKinds()) {
        if (kind.along != ChartKind::Along::Epochs)
            continue;
        QHBoxLayout*& row = rows[kind.plot];
        if (!row)
            column->addLayout(row = new QHBoxLayout, kind.showsMemory ? 4 : 3);
        auto* const plot = new EpochPlot(kind, session, player);
        row->addWidget(plot);
        refreshWith(session, plot, [plot, &kind, &session] {
            const Runs trainings = session.trainings();
            plot->setVisible(
                std::ranges::any_of(trainings, [&](const Run* run) { return kind.hasData(*run); }));
        });
    }
    return column->parentWidget();
}

} // namespace astarscope::ui
