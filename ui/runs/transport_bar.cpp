#include "ui/runs/transport_bar.h"

#include "ui/common/wording.h"
#include "ui/model/runs/player.h"
#include "ui/model/runs/session.h"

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
    onTrigger(addButton("first", tr("First Step"), Glyph::First, Qt::Key_Home), [this] { m_player.seek(0); });
    onTrigger(addButton("back", tr("Step Back"), Glyph::Back, Qt::Key_Left),
              [this] { m_player.seek(m_session.cursor() - 1); });
    QAction* const play = addButton("play", tr("Play"), Glyph::Play, Qt::Key_Space);
    onTrigger(play, [this] { m_player.isPlaying() ? m_player.pause() : m_player.play(); });
    onTrigger(addButton("forward", tr("Step Forward"), Glyph::Forward, Qt::Key_Right),
              [this] { m_player.seek(m_session.destination() + 1); });
    onTrigger(addButton("last", tr("Last Step"), Glyph::Last, Qt::Key_End),
              [this] { m_player.seek(Run::cleanupPosition); });
    connect(&player, &Player::playingChanged, play, [this, play](bool isPlaying) {
        play->setText(isPlaying ? tr("Pause") : tr("Play"));
        play->setIcon(iconOf(isPlaying ? Glyph::Pause : Glyph::Play));
    });

    addEpochAction(tr("Previous Epoch"), Qt::CTRL | Qt::Key_PageUp, -1);
    addEpochAction(tr("Next Epoch"), Qt::CTRL | Qt::Key_PageDown, +1);

    m_slider->setObjectName("step");
    m_slider->setAccessibleName(tr("Step"));
    connect(m_slider, &QSlider::valueChanged, &player, &Player::seek);
    connect(m_slider, &QSlider::sliderPressed, &player, &Player::pause);
    m_position->setObjectName("position");
    m_position->setAlignment(Qt::AlignCenter);
    m_position->setMinimumWidth(fontMetrics().horizontalAdvance("backward step 88,888 of 88,888"));
    row->addWidget(m_slider, 1);
    row->addWidget(m_position);
    row->addWidget(makeLiveSwitch());
    row->addWidget(makeSpeedBox());
    refreshWith(session, this, [this] { refresh(); });
}

QAction* TransportBar::addButton(const QString& name, const QString& text, Glyph icon,
                                 const QKeySequence& shortcut)
{
    QAction* const action = addAction(iconOf(icon), text, shortcut);
    auto* const button = new QToolButton;
    button->setObjectName(name);
    button->setDefaultAction(action);
    button->setAccessibleName(text);
    button->setAutoRaise(true);
    layout()->addWidget(button);
    return action;
}

void TransportBar::addEpochAction(const QString& text, const QKeySequence& shortcut, int offset)
{
    QAction* const action = addAction(text, shortcut, this, [this, offset] {
        if (m_session.showEpoch(m_session.focusedRun()->origin()->epoch + offset))
            m_player.playFromStart();
    });
    connect(&m_session, &Session::changed, action, [this, action] {
        action->setEnabled(m_session.focusedRun() && m_session.focusedRun()->origin());
    });
    action->setEnabled(false);
}

QWidget* TransportBar::makeLiveSwitch()
{
    QAction* const action = addAction(tr("&Live"), Qt::Key_L, &m_player, &Player::setPrefersLive);
    action->setCheckable(true);
    action->setChecked(m_player.prefersLive());
    action->setToolTip(toolTipOf(tr("The search waits on its device at the cursor, so a step forward really "
                                    "runs one step. Turning this on starts it again. (L)")));
    connect(&m_player, &Player::prefersLiveChanged, action, &QAction::setChecked);
    auto* const button = new QToolButton;
    button->setDefaultAction(action);
    return button;
}

QWidget* TransportBar::makeSpeedBox()
{
    auto* const box = new QComboBox;
    box->setAccessibleName(tr("Speed"));
    box->addItem(tr("Auto speed"));
    for (int speed = 1; speed <= 100'000; speed *= 10)
        box->addItem(textOf(counted(speed, "step"), "/s"), speed);
    connect(box, &QComboBox::currentIndexChanged, this, [this, box](int index) {
        m_player.setStepsPerSecond(index == 0 ? std::nullopt : std::optional(box->currentData().toDouble()));
    });
    return box;
}

void TransportBar::refresh()
{
    const QSignalBlocker blocker(m_slider);
    m_slider->setRange(0, m_session.expectedLastPosition());
    m_slider->setPageStep(std::max(1, m_slider->maximum() / 20));
    m_slider->setValue(m_session.destination());

    const Runs runs = m_session.runs();
    const auto longest = std::max_element(runs.begin(), runs.end(), [](const Run* a, const Run* b) {
        return a->lastPosition() < b->lastPosition();
    });
    if (longest == runs.end())
        return m_position->clear();
    const Stamp stamp = (*longest)->stampAt(m_session.cursor());
    QString text = describePosition(**longest, m_session.cursor());
    if (m_session.isLive())
        text += m_session.cursor() == m_session.lastPosition() ? tr(", live") : tr(", replayed");
    else if (stamp.phase != Phase::EncoderBackward)
        text += textOf(" of ", groupDigits(std::max((*longest)->forwardSteps(), stamp.step)));
    m_position->setText(text);
}

} // namespace astarscope::ui
