#include "ui/panels/transport_bar.h"

#include "ui/model/player.h"
#include "ui/model/session.h"
#include "ui/wording.h"

#include <QAction>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>
#include <QToolButton>

namespace astarscope::ui {

TransportBar::TransportBar(Session& session, Player& player)
    : m_session(session), m_player(player), m_slider(new QSlider(Qt::Horizontal)), m_position(new QLabel)
{
    auto* const row = new QHBoxLayout(this);
    row->setContentsMargins(6, 0, 6, 2);
    row->setSpacing(3);

    const auto onTrigger = [this](QAction* action, auto slot) {
        connect(action, &QAction::triggered, this, slot);
    };
    onTrigger(addButton("first", tr("First Step"), QStyle::SP_MediaSkipBackward, Qt::Key_Home),
              [this] { m_player.seek(0); });
    onTrigger(addButton("back", tr("Step Back"), QStyle::SP_MediaSeekBackward, Qt::Key_Left),
              [this] { m_player.seek(m_session.cursor() - 1); });
    QAction* const play = addButton("play", tr("Play"), QStyle::SP_MediaPlay, Qt::Key_Space);
    onTrigger(play, [this] { m_player.isPlaying() ? m_player.pause() : m_player.play(); });
    onTrigger(addButton("forward", tr("Step Forward"), QStyle::SP_MediaSeekForward, Qt::Key_Right),
              [this] { m_player.seek(m_session.cursor() + 1); });
    onTrigger(addButton("last", tr("Last Step"), QStyle::SP_MediaSkipForward, Qt::Key_End),
              [this] { m_player.seek(m_session.lastPosition()); });
    connect(&player, &Player::playingChanged, play, [this, play](bool isPlaying) {
        play->setText(isPlaying ? tr("Pause") : tr("Play"));
        play->setIcon(style()->standardIcon(isPlaying ? QStyle::SP_MediaPause : QStyle::SP_MediaPlay));
    });

    m_slider->setAccessibleName(tr("Step"));
    connect(m_slider, &QSlider::valueChanged, &player, &Player::seek);
    connect(m_slider, &QSlider::sliderPressed, &player, &Player::pause);
    m_position->setObjectName("position");
    m_position->setAlignment(Qt::AlignCenter);
    m_position->setMinimumWidth(fontMetrics().horizontalAdvance("backward step 888,888 of 888,888"));
    row->addWidget(m_slider, 1);
    row->addWidget(m_position);
    row->addWidget(makeSpeedBox());
    refreshWith(session, this, [this] { refresh(); });
}

QAction* TransportBar::addButton(const QString& name, const QString& text, QStyle::StandardPixmap icon,
                                 const QKeySequence& shortcut)
{
    QAction* const action = addAction(style()->standardIcon(icon), text, shortcut);
    auto* const button = new QToolButton;
    button->setObjectName(name);
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    layout()->addWidget(button);
    return action;
}

QWidget* TransportBar::makeSpeedBox()
{
    auto* const box = new QComboBox;
    box->setAccessibleName(tr("Speed"));
    box->addItem(tr("Automatic speed"));
    for (int speed = 1; speed <= 100'000; speed *= 10)
        box->addItem(words(counted(speed, "step"), "/s"), speed);
    connect(box, &QComboBox::currentIndexChanged, this, [this, box](int index) {
        m_player.setStepsPerSecond(index == 0 ? std::nullopt : std::optional(box->currentData().toDouble()));
    });
    return box;
}

void TransportBar::refresh()
{
    const QSignalBlocker blocker(m_slider);
    m_slider->setRange(0, m_session.lastPosition());
    m_slider->setPageStep(std::max(1, m_session.lastPosition() / 20));
    m_slider->setValue(m_session.cursor());

    const Runs runs = m_session.runs();
    const auto longest = std::max_element(runs.begin(), runs.end(), [](const Run* a, const Run* b) {
        return a->lastPosition() < b->lastPosition();
    });
    m_position->setText(
        longest == runs.end()
            ? QString()
            : describePosition(**longest, m_session.cursor()) +
                  words(" of ", groupDigits(std::max((*longest)->forwardSteps(),
                                                     (*longest)->stampAt(m_session.cursor()).step))));
}

} // namespace astarscope::ui
