#pragma once

#include "ui/plot/views/live_plot.h"

namespace astarscope::ui {

class Player;
class Session;
struct ChartKind;

/// A live chart of the session's trainings. Clicking an epoch plays its hardest search.
class EpochPlot : public LivePlot {
    Q_OBJECT

public:
    EpochPlot(const ChartKind& kind, Session& session, Player& player);

    void setLogMemory(bool isLogarithmic);

    /// Where the mark of the OOM that ended a training is drawn.
    QPointF markOf(int run) const;

signals:
    void oomClicked(int run, QPoint globalPosition);

protected:
    Chart build(const ChartLook& look) const override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    bool event(QEvent* event) override;

private:
    void refresh();

    const ChartKind& m_kind;
    Session& m_session;
    Player& m_player;
    bool m_logMemory = false;
    std::int64_t m_drawnRevision = 0;
};

/// An EpochPlot for every chart along epochs, in rows. One that no training has data for takes no room.
QWidget* makeTrainingPlots(Session& session, Player& player);

} // namespace astarscope::ui
