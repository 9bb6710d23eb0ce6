#include "ui/plot/views/line_plots.h"

#include "core/profiler/line_timeline.h"
#include "ui/common/wording.h"
#include "ui/model/runs/session.h"
#include "ui/plot/charts/line_charts.h"
#include "ui/plot/views/step_panel.h"
#include "ui/plot/views/step_plot.h"

#include <QBoxLayout>

namespace astarscope::ui {

class LinePlots::Plot final : public StepPlot {
public:
    Plot(Session& session, Player& player, std::size_t side)
        : StepPlot(session, player), m_shown(session), m_side(side)
    {
        setAccessibleName(side == 0 ? "Memory by source line" : "The second profile");
    }

private:
    Chart build(const ChartLook& look) const override
    {
        const NamedRuns compared = m_shown.comparedSteps();
        if (m_side >= compared.size())
            return {};
        Chart chart = stackedByLine({compared, look, scales()}, static_cast<int>(m_side));
        if (const auto& lines = compared[m_side].run->lines(); lines && !lines->period.empty())
            chart.x.title += textOf(" of ", lines->period);
        return chart;
    }

    const Session& m_shown;
    std::size_t m_side;
};

LinePlots::LinePlots(Session& session, Player& player)
    : m_plots{new Plot(session, player, 0), new Plot(session, player, 1)}
{
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(new StepPanel(m_plots[0], m_plots[1]));
    for (const auto& [plot, other] : {std::pair{m_plots[0], m_plots[1]}, std::pair{m_plots[1], m_plots[0]}})
        connect(plot, &StepPlot::viewChanged, other, [from = plot, to = other] { to->takeViewOf(*from); });
    refreshWith(session, this, [this, &session] { m_plots[1]->setVisible(session.entries().size() > 1); });
}

StepPlot& LinePlots::leadingPlot() const
{
    return *m_plots[0];
}

} // namespace astarscope::ui
