#include "ui/plot/step_panel.h"

#include "ui/common/wording.h"
#include "ui/plot/step_plot.h"
#include "ui/widgets/forms.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>

namespace astarscope::ui {
namespace {

class ElidingLabel : public QLabel {
public:
    void setWholeText(const QString& text)
    {
        m_whole = text;
        setText(fontMetrics().elidedText(text, Qt::ElideRight, width()));
    }

private:
    void resizeEvent(QResizeEvent* /*event*/) override { setWholeText(m_whole); }

    QString m_whole;
};

} // namespace

StepPanel::StepPanel(StepPlot* plot)
{
    auto* const readout = new ElidingLabel;
    readout->setObjectName("readout");
    readout->setTextFormat(Qt::PlainText);
    readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    readout->setToolTip(
        toolTipOf(tr("Allocated memory. In the plot, click to seek, drag to measure a range, turn the "
                     "wheel to zoom, right-drag to pan, and double-click to see it all.")));
    auto* const row = new QHBoxLayout;
    row->setContentsMargins(6, 0, 4, 0);
    row->setSpacing(6);
    row->addWidget(readout, 1);

    const auto addSwitch = [&](const QString& text, const QString& help, const auto& slot) {
        auto* const box = new QCheckBox(text);
        describeField(box, text, help);
        connect(box, &QCheckBox::clicked, plot, slot);
        row->addWidget(box);
        return box;
    };
    QCheckBox* const follow =
        addSwitch(tr("Follow"), tr("Grow with the runs or, when zoomed, keep the cursor in sight."),
                  [plot](bool isOn) { plot->setFollowing(isOn); });
    QCheckBox* const logSteps = addSwitch(tr("Log x"), tr("A log scale of steps."), [plot](bool isOn) {
        plot->setScales({isOn, plot->scales().logMemory, plot->scales().steps});
    });
    QCheckBox* const logMemory =
        addSwitch(tr("Log y"), tr("A log scale of memory, per step and per epoch."), [plot](bool isOn) {
            plot->setScales({plot->scales().logSteps, isOn, plot->scales().steps});
        });
    connect(plot, &StepPlot::viewChanged, this, [=] {
        readout->setWholeText(plot->readout());
        follow->setChecked(plot->isFollowing());
        logSteps->setChecked(plot->axis().isLogarithmic);
        logMemory->setChecked(plot->scales().logMemory);
    });
    follow->setChecked(plot->isFollowing());

    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(1);
    column->addLayout(row);
    column->addWidget(plot, 1);
}

} // namespace astarscope::ui
