#pragma once

#include "ui/widgets/glyphs.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace astarscope::ui {

class Player;
class Session;

/// Play, pause, step and scrub. Its actions() belong in a menu too, where their shortcuts can be found.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    TransportBar(Session& session, Player& player);

private:
    QAction* addButton(const QString& name, const QString& text, Glyph icon, const QKeySequence& shortcut);
    void addEpochAction(const QString& text, const QKeySequence& shortcut, int offset);
    QWidget* makeLiveSwitch();
    QWidget* makeSpeedBox();
    void refresh();

    Session& m_session;
    Player& m_player;
    QSlider* m_slider;
    QLabel* m_position;
};

} // namespace astarscope::ui
