#include "ui/runs/transport_bar.h"

#include "ui/common/wording.h"
#include "ui/model/runs/player.h"
#include "ui/model/runs/session.h"
#include "ui/widgets/eliding_label.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"

#include <QComboBox>
#include <QSlider>
#include <QToolButton>

namespace astarscope::ui {
namespace {

class TransportBar final : public QWidget {
public:
    TransportBar(Session& session, Player& player, TransportUse use) : m_session(session), m_player(player)
    {
        m_slider->setObjectName("step");
        m_slider->setAccessibleName("Step");
        connect(m_slider, &QSlider::valueChanged, &player, &Player::seek);
        connect(m_slider, &QSlider::sliderPressed, &player, &Player::pause);
        m_position->setObjectName("position");

        QBoxLayout* const column = makeColumn(this, {.margins = {8, 2, 8, 5}, .spacing = 0});
        QBoxLayout* const row = makeRow(nullptr, {.spacing = 8}, {makeButtons()});
        if (use != TransportUse::Trainings) {
            m_position->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Minimum);
            m_position->setFixedWidth(fontMetrics().horizontalAdvance(
                use == TransportUse::Searches  ? "backward step 88,888, live"
                : use == TransportUse::Replays ? "step 88,888 of 88,888"
                                               : "event 88,888 of 88,888, at 888.8 ms "));
            row->addWidget(m_slider, 1);
            row->addWidget(m_position);
            if (use == TransportUse::Searches)
                row->addWidget(makeLiveSwitch());
        } else {
            column->addWidget(m_slider);
            row->addWidget(m_position, 1);
            addEpochAction("Previous Epoch", Qt::CTRL | Qt::Key_PageUp, -1);
            addEpochAction("Next Epoch", Qt::CTRL | Qt::Key_PageDown, +1);
        }
        row->addWidget(makeSpeedBox());
        column->addLayout(row);
        refreshWith(session, this, [this] { refresh(); });
    }

private:
    QLayout* makeButtons()
    {
        QBoxLayout* const row = makeRow(nullptr, {.spacing = 0});
        const auto add = [&](Icon icon, const QString& text, Qt::Key key, const auto& slot) {
            QAction* const action = addAction(iconOf(icon), text, key, this, slot);
            row->addWidget(makeButton(action));
            return action;
        };
        add(icons::first, "First Step", Qt::Key_Home, [this] { m_player.seek(0); });
        add(icons::back, "Step Back", Qt::Key_Left, [this] { m_player.seek(m_session.cursor() - 1); });
        QAction* const play = add(icons::play, "Play", Qt::Key_Space,
                                  [this] { m_player.isPlaying() ? m_player.pause() : m_player.play(); });
        add(icons::forward, "Step Forward", Qt::Key_Right,
            [this] { m_player.seek(m_session.destination() + 1); });
        add(icons::last, "Last Step", Qt::Key_End, [this] { m_player.seek(Run::cleanupPosition); });
        connect(&m_player, &Player::playingChanged, play, [play](bool isPlaying) {
            play->setText(isPlaying ? "Pause" : "Play");
            play->setIcon(iconOf(isPlaying ? icons::pause : icons::play));
        });
        return row;
    }

    void addEpochAction(const QString& text, const QKeySequence& shortcut, int offset)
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

    QWidget* makeLiveSwitch()
    {
        QAction* const action =
            addAction(iconOf(icons::live), "&Live", Qt::Key_L, &m_player, &Player::setPrefersLive);
        action->setCheckable(true);
        action->setChecked(m_player.prefersLive());
        action->setToolTip(toolTipOf("The search waits on its device at the cursor, so a step forward really "
                                     "runs one step. Turning this on starts it again. (L)"));
        connect(&m_player, &Player::prefersLiveChanged, action, &QAction::setChecked);
        return makeButton(action, "button");
    }

    QWidget* makeSpeedBox()
    {
        auto* const box = new QComboBox;
        describeField(box, "Speed", "Steps a second. Auto plays any search in a few seconds.");
        box->addItem("Auto");
        for (int speed = 1; speed <= 100'000; speed *= 10)
            box->addItem(speed < 1000 ? textOf(speed, "/s") : textOf(speed / 1000, "k/s"), speed);
        connect(box, &QComboBox::currentIndexChanged, this, [this, box](int index) {
            m_player.setStepsPerSecond(index == 0 ? std::nullopt
                                                  : std::optional(box->currentData().toDouble()));
        });
        return box;
    }

    void refresh()
    {
        const QSignalBlocker blocker(m_slider);
        m_slider->setRange(0, m_session.expectedLastPosition());
        m_slider->setPageStep(std::max(1, m_slider->maximum() / 20));
        m_slider->setValue(m_session.destination());

        const Runs runs = m_session.runs();
        const auto longest = std::ranges::max_element(runs, {}, &Run::lastPosition);
        if (longest == runs.end())
            return m_position->setText({});
        const Stamp stamp = (*longest)->stampAt(m_session.cursor());
        QString text = describePosition(**longest, m_session.cursor());
        if (m_session.isLive())
            text += m_session.cursor() == m_session.lastPosition() ? ", live" : ", replayed";
        else if (!(*longest)->lines() && stamp.phase != Phase::EncoderBackward &&
                 stamp.phase != Phase::Backward)
            text += textOf(" of ", groupDigits(std::max((*longest)->forwardSteps(), stamp.step)));
        m_position->setText(text);
    }

    Session& m_session;
    Player& m_player;
    QSlider* m_slider = new QSlider(Qt::Horizontal);
    ElidingLabel* m_position = new ElidingLabel;
};

} // namespace

QWidget* makeTransportBar(Session& session, Player& player, TransportUse use)
{
    return new TransportBar(session, player, use);
}

} // namespace astarscope::ui
