#pragma once

#include <QWidget>

namespace astarscope::ui {

class Player;
class Session;
class StepPlot;

/// The plots of the profiles that are compared, side by side and on the same axes, under one readout.
class LinePlots : public QWidget {
    Q_OBJECT

public:
    LinePlots(Session& session, Player& player);

    /// The other follows its scales.
    StepPlot& leadingPlot() const;

private:
    class Plot;

    std::array<Plot*, 2> m_plots{};
};

} // namespace astarscope::ui
