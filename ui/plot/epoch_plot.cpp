#include "ui/plot/epoch_plot.h"

#include "core/runs/training_verdict.h"
#include "ui/common/wording.h"
#include "ui/model/runs/player.h"
#include "ui/model/runs/session.h"
#include "ui/plot/epoch_chart.h"

#include <QMouseEvent>
#include <QToolTip>

namespace astarscope::ui {

EpochPlot::EpochPlot(Kind kind, Session& session, Player& player)
    : m_kind(kind), m_session(session), m_player(player)
{
    setAccessibleName(kind == Kind::Memory ? tr("Memory per epoch")
                      : kind == Kind::Loss ? tr("Loss")
                                           : tr("Scores"));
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
    return pixelOf({1.0 * training.oom()->report.stamp.epoch,
                    static_cast<double>(training.start()->budget) / m_bytesInUnit});
}

void EpochPlot::refresh()
{
    if (std::exchange(m_drawnRevision, m_session.revision()) != m_session.revision())
        invalidate();
    const Run* const run = m_session.focusedRun();
    setCursorLine(run && run->origin() ? std::optional<double>(run->origin()->epoch) : std::nullopt);
}

void EpochPlot::build(QCustomPlot& plot, const ChartLook& look)
{
    if (m_kind == Kind::Memory)
        m_bytesInUnit = buildEpochChart(plot, m_session.trainings(), m_logMemory, look);
    else
        (m_kind == Kind::Loss ? buildLossChart : buildScoreChart)(plot, m_session.trainings(), look);
}

void EpochPlot::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton)
        return;
    if (m_session.showEpoch(std::max(1, qRound(positionAt(event->position().x())))))
        m_player.playFromStart();
    for (int index = 0; index < std::ssize(m_session.entries()) && m_kind == Kind::Memory; ++index) {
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
                       text + toolTipOf(tr("Click an epoch to step through its hardest search.")), this);
    return true;
}

} // namespace astarscope::ui
