#pragma once

#include "ui/plot/views/live_plot.h"

namespace astarscope::ui {

class CompareControl;

/// Steps against length. A click on a planner's mark turns to its worst problems.
class PlannerPlot : public LivePlot {
    Q_OBJECT

public:
    explicit PlannerPlot(CompareControl& control);

    QPointF markOf(int planner) const;

protected:
    Chart build(const ChartLook& look) const override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    bool event(QEvent* event) override;

private:
    std::optional<int> plannerAt(QPointF position) const;

    CompareControl& m_control;
};

} // namespace astarscope::ui
