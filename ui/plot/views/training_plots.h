#pragma once

#include <QWidget>

namespace astarscope::ui {

class Player;
class Session;

/// Every chart along epochs, in rows. One that no training has data for takes no room.
class TrainingPlots : public QWidget {
    Q_OBJECT

public:
    TrainingPlots(Session& session, Player& player);

    void setLogMemory(bool isLogarithmic);

signals:
    void oomClicked(int run, QPoint globalPosition);
};

} // namespace astarscope::ui
