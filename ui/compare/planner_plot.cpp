#include "ui/compare/planner_plot.h"

#include "ui/common/wording.h"
#include "ui/model/comparison/compare_control.h"
#include "ui/model/comparison/standings.h"
#include "ui/plot/charts/chart_kinds.h"

#include <QHelpEvent>
#include <QToolTip>

namespace astarscope::ui {

PlannerPlot::PlannerPlot(CompareControl& control) : m_control(control)
{
    setAccessibleName(plannerChart().title);
    connect(&control, &CompareControl::resultChanged, this, &PlannerPlot::invalidate);
    connect(&control, &CompareControl::renamed, this, &PlannerPlot::invalidate);
}

QPointF PlannerPlot::markOf(int planner) const
{
    const Scores& scores = m_control.result()->planners.at(planner).scores;
    return pixelOf({100 * scores[scores::stepsRatio].mean, excessOf(scores).mean});
}

Chart PlannerPlot::build(const ChartLook& look) const
{
    return plannerChart().build({.look = look, .comparison = m_control.result().get()});
}

std::optional<int> PlannerPlot::plannerAt(QPointF position) const
{
    std::optional<int> nearest;
    double reach = 10;
    for (int index = 0; m_control.result() && index < std::ssize(m_control.result()->planners); ++index) {
        const double distance = QLineF(position, markOf(index)).length();
        if (distance < reach && m_control.result()->planners[index].kind != PlannerKind::Untrained) {
            nearest = index;
            reach = distance;
        }
    }
    return nearest;
}

void PlannerPlot::mouseReleaseEvent(QMouseEvent* event)
{
    if (const std::optional<int> planner = plannerAt(event->position()))
        m_control.setPlanner(*planner);
}

bool PlannerPlot::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return LivePlot::event(event);
    const auto& help = static_cast<QHelpEvent&>(*event);
    QString text;
    if (const std::optional<int> planner = plannerAt(help.pos())) {
        text = textOf(m_control.result()->planners[*planner].name);
        for (const KeyFigure& figure : headlineOfPlanner(*m_control.result(), *planner).figures)
            text += "; " + figure.value + ' ' + figure.caption;
    }
    QToolTip::showText(help.globalPos(), text.isEmpty() ? text : toolTipOf(text), this);
    return true;
}

} // namespace astarscope::ui
