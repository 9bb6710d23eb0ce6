#pragma once

#include <QWidget>

namespace astarscope::ui {

class StepPlot;

/// The plot of memory per step, under its readout and its switches.
class StepPanel : public QWidget {
    Q_OBJECT

public:
    explicit StepPanel(StepPlot* plot, QWidget* beside = nullptr);
};

} // namespace astarscope::ui
