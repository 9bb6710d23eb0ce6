#pragma once

class QWidget;

namespace astarscope::ui {

class Player;
class Session;
class StepPlot;

/// The plot of memory per step, under its readout and its switches.
QWidget* makeStepPanel(StepPlot* plot);

/// The plots of the profiles that are compared, side by side and on the same axes, under one readout.
struct ProfilePlots {
    ProfilePlots(Session& session, Player& player);

    StepPlot* leading; ///< The other follows its scales.
    QWidget* panel;
};

} // namespace astarscope::ui
