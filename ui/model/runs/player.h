#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include <optional>

namespace astarscope::ui {

class Session;

/// Moves a session's cursor through its steps in time.
class Player : public QObject {
    Q_OBJECT

public:
    explicit Player(Session& session);

    bool isPlaying() const { return m_frames.isActive(); }

    /// Starts over if the cursor is at the end.
    void play();
    void playFromStart();
    /// Stops at `position`. It starts over if the cursor is there or past it.
    void playUntil(std::int32_t position);
    void pause();

    /// Pauses, and moves the cursor.
    void seek(std::int32_t position);

    /// Whether a search that is played from its beginning waits for the cursor. Turning it off frees one that
    /// does.
    bool prefersLive() const { return m_prefersLive; }
    void setPrefersLive(bool prefersLive);

    /// With no speed, the whole session takes about the time given to setDuration().
    void setStepsPerSecond(std::optional<double> speed) { m_speed = speed; }
    void setDuration(double seconds) { m_duration = seconds; }

    /// While more steps may come, the player waits at the end instead of stopping there.
    void setExpectsMore(bool expectsMore) { m_expectsMore = expectsMore; }

signals:
    void playingChanged(bool isPlaying);
    void prefersLiveChanged(bool prefersLive);

private:
    void advance();
    double automaticSpeed() const;

    Session& m_session;
    QTimer m_frames;
    QElapsedTimer m_sinceFrame;
    std::optional<double> m_speed;
    double m_duration = 4;
    double m_fractionOfStep = 0;
    bool m_prefersLive = true;
    bool m_expectsMore = false;
    std::optional<std::int32_t> m_until;
};

} // namespace astarscope::ui
