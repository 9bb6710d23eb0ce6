#include "ui/model/runs/player.h"

#include "ui/model/runs/session.h"

#include <algorithm>

namespace astarscope::ui {

Player::Player(Session& session) : m_session(session)
{
    m_frames.setInterval(25);
    connect(&m_frames, &QTimer::timeout, this, &Player::advance);
}

void Player::play()
{
    const bool isAtEnd = !m_session.isLive() && m_session.cursor() == m_session.lastPosition();
    m_session.setCursor(isAtEnd ? 0 : m_session.cursor());
    m_sinceFrame.start();
    m_frames.start();
    emit playingChanged(true);
}

void Player::playFromStart()
{
    m_session.setCursor(0);
    play();
}

void Player::playUntil(std::int32_t position)
{
    m_session.cursor() < position ? play() : playFromStart();
    m_until = position;
}

void Player::pause()
{
    m_until.reset();
    m_frames.stop();
    emit playingChanged(false);
}

void Player::seek(std::int32_t position)
{
    pause();
    if (position >= (m_session.isLive() ? Run::cleanupPosition : m_session.lastPosition()))
        m_session.followEnd();
    else
        m_session.setCursor(position);
}

void Player::setPrefersLive(bool prefersLive)
{
    if (std::exchange(m_prefersLive, prefersLive) == prefersLive)
        return;
    m_session.endLive();
    emit prefersLiveChanged(prefersLive);
}

void Player::advance()
{
    const double seconds = std::min(static_cast<double>(m_sinceFrame.restart()) / 1000, 0.25);
    m_fractionOfStep += seconds * m_speed.value_or(automaticSpeed());
    const auto steps = static_cast<std::int32_t>(m_fractionOfStep);
    m_fractionOfStep -= steps;
    // From the cursor, and not from where it is heading, so that it waits for a live job that is slow.
    if (steps > 0)
        m_session.setCursor(std::min(m_session.cursor() + steps, m_until.value_or(Run::cleanupPosition)));
    if (m_session.cursor() == m_until || (m_session.cursor() == m_session.lastPosition() && !m_expectsMore))
        pause();
}

/// A dense run can die in a fortieth of the search, and the backward pass changes nothing on the map, so an
/// even pace would hurry the first and dwell on the second. Each act gets its own share of the time.
double Player::automaticSpeed() const
{
    constexpr double slowest = 15;
    const Runs runs = m_session.runs();
    std::int32_t forwardEnd = 0;
    for (const Run* run : runs)
        forwardEnd = std::max(forwardEnd, expectedLengthOf(*run, runs).forwardSteps);
    std::int32_t climbEnd = 0;
    for (const Run* run : runs) {
        const std::int32_t oomStep = hasForecast(*run) ? forecastOf(*run, runs).oomStep.value_or(0) : 0;
        if (oomStep < forwardEnd * 0.4)
            climbEnd = std::max(climbEnd, oomStep);
    }

    const std::int32_t cursor = m_session.cursor();
    double stepsPerDuration = (m_session.expectedLastPosition() - forwardEnd) / 0.1;
    if (cursor < climbEnd)
        stepsPerDuration = climbEnd / 0.4;
    else if (cursor < forwardEnd)
        stepsPerDuration = (forwardEnd - climbEnd) / (climbEnd > 0 ? 0.5 : 0.9);
    return std::max(slowest, stepsPerDuration / m_duration);
}

} // namespace astarscope::ui
