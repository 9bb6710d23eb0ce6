#pragma once

#include <QWidget>

class QSlider;

namespace astarscope::ui {

class ElidingLabel;
class Player;
class Session;

/// Play, pause, step and scrub. Its actions() belong in a menu too, where their shortcuts can be found.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    /// For searches it has the Live switch. For trainings it goes from epoch to epoch, and is narrow and two
    /// rows high.
    enum class Use { Searches, Trainings, Replays, Profiles };

    TransportBar(Session& session, Player& player, Use use);

private:
    QLayout* makeButtons();
    void addEpochAction(const QString& text, const QKeySequence& shortcut, int offset);
    QWidget* makeLiveSwitch();
    QWidget* makeSpeedBox();
    void refresh();

    Session& m_session;
    Player& m_player;
    QSlider* m_slider;
    ElidingLabel* m_position;
};

} // namespace astarscope::ui
