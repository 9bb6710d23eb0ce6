#pragma once

#include "ui/plot/plot_scales.h"

#include <QWidget>

class QCheckBox;
class QCustomPlot;

namespace astarscope::ui {

class Player;
class Session;

/// The live plot of memory per step. Pressing or dragging in it moves the cursor.
class MemoryPlot : public QWidget {
    Q_OBJECT

public:
    MemoryPlot(Session& session, Player& player);

    const PlotScales& scales() const { return m_scales; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();
    void seekTo(const QMouseEvent* event);

    Session& m_session;
    Player& m_player;
    QCustomPlot* m_plot;
    QCheckBox* m_logSteps;
    PlotScales m_scales;
};

} // namespace astarscope::ui
