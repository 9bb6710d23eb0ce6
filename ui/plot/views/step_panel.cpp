#include "ui/plot/views/step_panel.h"

#include "core/profiler/line_timeline.h"
#include "ui/common/wording.h"
#include "ui/model/runs/session.h"
#include "ui/plot/charts/chart_kinds.h"
#include "ui/plot/views/step_plot.h"
#include "ui/widgets/eliding_label.h"
#include "ui/widgets/forms.h"

#include <QCheckBox>

namespace astarscope::ui {
namespace {

class StepPanel final : public QWidget {
public:
    StepPanel(StepPlot* plot, QWidget* beside)
    {
        auto* const readout = new ElidingLabel(QPalette::PlaceholderText);
        readout->setObjectName("readout");
        readout->setToolTip(
            toolTipOf("Allocated memory. In the plot, click to seek, drag to measure a range, turn the "
                      "wheel to zoom, right-drag to pan, and double-click to see it all."));
        QCheckBox* const follow =
            makeCheckBox("Follow", "Grow with the runs or, when zoomed, keep the cursor in sight.",
                         [plot](bool isOn) { plot->setFollowing(isOn); });
        QCheckBox* const logSteps = makeCheckBox("Log x", "A log scale of steps.", [plot](bool isOn) {
            PlotScales scales = plot->scales();
            scales.logSteps = isOn || scales.logMemory ? std::optional(isOn) : std::nullopt;
            plot->setScales(scales);
        });
        QCheckBox* const logMemory =
            makeCheckBox("Log y", "A log scale of memory, per step and per epoch.", [plot](bool isOn) {
                PlotScales scales = plot->scales();
                scales.logMemory = isOn;
                if (scales.logSteps == false)
                    scales.logSteps.reset();
                plot->setScales(scales);
            });
        const auto show = [=] {
            readout->setText(plot->readout());
            follow->setChecked(plot->isFollowing());
            logSteps->setChecked(plot->axis().isLogarithmic);
            logMemory->setChecked(plot->scales().logMemory);
        };
        connect(plot, &StepPlot::viewChanged, this, show);
        show();

        QBoxLayout* const switches = makeRow(nullptr, {.spacing = 12}, {follow, logSteps, logMemory});
        switches->insertStretch(0);
        m_heading = makeRow(nullptr, {.margins = {10, 4, 10, 0}, .spacing = 0}, {{readout, 1}, switches});
        QBoxLayout* const plots = makeRow(nullptr, {}, {{plot, 1}});
        if (beside)
            plots->addWidget(beside, 1);
        makeColumn(this, {.spacing = 0}, {m_heading, {plots, 1}});
    }

private:
    void resizeEvent(QResizeEvent* /*event*/) override
    {
        // In a narrow panel the switches would crowd the readout out.
        const bool isNarrow = width() < 34 * fontMetrics().height();
        m_heading->setDirection(isNarrow ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    }

    QBoxLayout* m_heading;
};

class ProfilePlot final : public StepPlot {
public:
    ProfilePlot(Session& session, Player& player, std::size_t side)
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

} // namespace

QWidget* makeStepPanel(StepPlot* plot)
{
    return new StepPanel(plot, nullptr);
}

ProfilePlots::ProfilePlots(Session& session, Player& player) : leading(new ProfilePlot(session, player, 0))
{
    StepPlot* const second = new ProfilePlot(session, player, 1);
    panel = new StepPanel(leading, second);
    for (const auto& [plot, other] : {std::pair{leading, second}, std::pair{second, leading}})
        QObject::connect(plot, &StepPlot::viewChanged, other,
                         [from = plot, to = other] { to->takeViewOf(*from); });
    refreshWith(session, second, [second, &session] { second->setVisible(session.entries().size() > 1); });
}

} // namespace astarscope::ui
