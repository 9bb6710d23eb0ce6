#include "ui/plot/views/step_panel.h"

#include "ui/common/wording.h"
#include "ui/plot/views/step_plot.h"
#include "ui/widgets/eliding_label.h"
#include "ui/widgets/forms.h"

#include <QCheckBox>

namespace astarscope::ui {

StepPanel::StepPanel(StepPlot* plot, QWidget* beside)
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

void StepPanel::resizeEvent(QResizeEvent* /*event*/)
{
    const bool isNarrow = width() < 34 * fontMetrics().height(); // The switches would crowd the readout out.
    m_heading->setDirection(isNarrow ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
}

} // namespace astarscope::ui
