#include "ui/plot/views/step_panel.h"

#include "ui/common/wording.h"
#include "ui/plot/views/step_plot.h"
#include "ui/widgets/eliding_label.h"
#include "ui/widgets/forms.h"

#include <QCheckBox>

namespace astarscope::ui {

StepPanel::StepPanel(StepPlot* plot, QWidget* beside) : m_heading(new QHBoxLayout)
{
    auto* const readout = new ElidingLabel(QPalette::PlaceholderText);
    readout->setObjectName("readout");
    readout->setToolTip(
        toolTipOf("Allocated memory. In the plot, click to seek, drag to measure a range, turn the "
                  "wheel to zoom, right-drag to pan, and double-click to see it all."));
    auto* const row = new QHBoxLayout;
    row->setSpacing(12);
    row->addStretch();
    m_heading->setContentsMargins(10, 4, 10, 0);
    m_heading->setSpacing(0);
    m_heading->addWidget(readout, 1);
    m_heading->addLayout(row);

    const auto addSwitch = [&](const QString& text, const QString& help, const auto& slot) {
        auto* const box = new QCheckBox(text);
        describeField(box, text, help);
        connect(box, &QCheckBox::clicked, plot, slot);
        row->addWidget(box);
        return box;
    };
    QCheckBox* const follow =
        addSwitch("Follow", "Grow with the runs or, when zoomed, keep the cursor in sight.",
                  [plot](bool isOn) { plot->setFollowing(isOn); });
    QCheckBox* const logSteps = addSwitch("Log x", "A log scale of steps.", [plot](bool isOn) {
        PlotScales scales = plot->scales();
        scales.logSteps = isOn || scales.logMemory ? std::optional(isOn) : std::nullopt;
        plot->setScales(scales);
    });
    QCheckBox* const logMemory =
        addSwitch("Log y", "A log scale of memory, per step and per epoch.", [plot](bool isOn) {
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

    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addLayout(m_heading);
    auto* const plots = new QHBoxLayout;
    plots->addWidget(plot, 1);
    if (beside)
        plots->addWidget(beside, 1);
    column->addLayout(plots, 1);
}

void StepPanel::resizeEvent(QResizeEvent* /*event*/)
{
    const bool isNarrow = width() < 34 * fontMetrics().height(); // The switches would crowd the readout out.
    m_heading->setDirection(isNarrow ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
}

} // namespace astarscope::ui
