#pragma once

#include <QWidget>

class QBoxLayout;

namespace astarscope::ui {

class StepPlot;

/// The plot of memory per step, under its readout and its switches.
class StepPanel : public QWidget {
    Q_OBJECT

public:
    explicit StepPanel(StepPlot* plot, QWidget* beside = nullptr);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QBoxLayout* m_heading;
};

} // namespace astarscope::ui
