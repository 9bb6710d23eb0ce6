#include "ui/plot/step_plot.h"

#include "ui/common/wording.h"
#include "ui/model/runs/player.h"
#include "ui/model/runs/session.h"
#include "ui/plot/memory_chart.h"

#include <QMouseEvent>

#include <cmath>

namespace astarscope::ui {
namespace {

constexpr double grabDistance = 5;

QString signedBytes(double bytes)
{
    if (std::abs(bytes) < 100 && bytes != std::round(bytes))
        return textOf(bytes < 0 ? "−" : "+", withDecimals(std::abs(bytes), 2), " B");
    return textOf(bytes < 0 ? "−" : "+", formatBytes(std::llround(std::abs(bytes))));
}

QString describeChange(const Run& run, std::int32_t first, std::int32_t last)
{
    last = std::min(last, run.lastPosition());
    if (last <= first)
        return "ended";
    const auto change =
        static_cast<double>(run.memory().sampleAt(last).allocated - run.memory().sampleAt(first).allocated);
    return signedBytes(change) + ", " + signedBytes(change / (last - first)) + " a step";
}

QString describeLevel(const Run& run, std::int32_t position)
{
    if (position > run.lastPosition())
        return "ended";
    const MemorySample sample = run.memory().sampleAt(position);
    return textOf(formatBytes(sample.allocated), " of ", formatBytes(sample.reserved), " reserved");
}

double fractionAlong(const StepAxis& axis, double position)
{
    if (axis.isLogarithmic)
        return std::log(std::max(position, 1.0) / axis.first) / std::log(axis.last / axis.first);
    return (position - axis.first) / (axis.last - axis.first);
}

} // namespace

StepPlot::StepPlot(Session& session, Player& player) : m_session(session), m_player(player)
{
    setAccessibleName(tr("Memory per step"));
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    connect(&session, &Session::changed, this, &StepPlot::refresh);
}

void StepPlot::setScales(const PlotScales& scales)
{
    if (std::exchange(m_scales, scales) != scales)
        invalidate();
    emit viewChanged();
}

StepAxis StepPlot::axis() const
{
    return stepAxisOf(m_session.runs(), m_scales);
}

void StepPlot::setFollowing(bool isFollowing)
{
    m_isFollowing = isFollowing;
    if (!isFollowing && !m_scales.steps)
        m_scales.steps = m_frozenWhole = StepRange{axis().first, axis().last};
    else if (isFollowing && m_scales.steps == m_frozenWhole)
        m_scales.steps.reset();
    invalidate();
    refresh();
}

void StepPlot::resetView()
{
    m_isFollowing = true;
    setRange(std::nullopt);
    setScales({m_scales.logSteps, m_scales.logMemory});
}

void StepPlot::refresh()
{
    if (const std::pair now{m_session.revision(), m_session.uncovered()}; std::exchange(m_drawn, now) != now)
        invalidate();
    const StepAxis shown = axis();
    if (m_isFollowing && m_scales.steps && m_gesture == Gesture::None &&
        !shown.contains(std::max(m_session.cursor(), 1)))
        slide(fractionAlong(shown, m_session.cursor()) - (m_session.cursor() > shown.last ? 0.9 : 0.1));
    setCursorLine(m_session.cursor());
    emit viewChanged();
}

void StepPlot::build(QCustomPlot& plot, const ChartLook& look)
{
    m_bytesInUnit = buildMemoryChart(plot, m_session.runs(), m_session.uncovered(), m_scales, look);
}

QString StepPlot::readout() const
{
    const Runs runs = m_session.runs();
    const QStringList names = nameRuns(runs);
    const std::int32_t position = m_hovered.value_or(m_session.cursor());
    QStringList parts;
    for (int index = 0; index < names.size(); ++index) {
        if (runs[index]->memory().samples().empty())
            continue;
        parts << (names.size() > 1 ? names[index] + ' ' : QString()) +
                     (m_range ? describeChange(*runs[index], m_range->first, m_range->second)
                              : describeLevel(*runs[index], position));
    }
    if (parts.isEmpty())
        return {};
    return (m_range
                ? textOf("Steps ", groupDigits(m_range->first), " to ", groupDigits(m_range->second), ": ")
                : textOf("Step ", groupDigits(position), ": ")) +
           parts.join("; ");
}

QPointF StepPlot::markOf(int run) const
{
    const QPointF place = oomPlaceOf(*m_session.runs().at(run));
    return pixelOf({place.x(), place.y() / m_bytesInUnit});
}

void StepPlot::zoomAbout(double position, double factor)
{
    constexpr double fewestSteps = 4;
    const StepAxis shown = axis();
    const StepAxis whole = stepAxisOf(m_session.runs(), {.logSteps = shown.isLogarithmic});
    const double pivot = std::clamp(fractionAlong(shown, position), 0.0, 1.0);
    const StepRange range{std::max(whole.first, shown.at(pivot - pivot / factor)),
                          std::min(whole.last, shown.at(pivot + (1 - pivot) / factor))};
    if (range.last - range.first < fewestSteps)
        return;
    // Looking at another place than the cursor's, the user does not want to be taken back.
    const bool isWhole = range == StepRange{whole.first, whole.last};
    m_isFollowing =
        isWhole || (m_isFollowing && m_session.cursor() >= range.first && m_session.cursor() <= range.last);
    setScales({m_scales.logSteps, m_scales.logMemory, isWhole ? std::nullopt : std::optional(range)});
}

void StepPlot::slide(double fractions)
{
    const StepAxis shown = axis();
    fractions = std::clamp(fractions, fractionAlong(shown, 0),
                           std::max(0.0, fractionAlong(shown, m_session.lastPosition()) - 0.9));
    setScales(
        {m_scales.logSteps, m_scales.logMemory, StepRange{shown.at(fractions), shown.at(1 + fractions)}});
}

void StepPlot::setRange(std::optional<Range> range)
{
    m_range = range ? std::optional<Range>(std::minmax(range->first, range->second)) : std::nullopt;
    setBand(m_range);
    emit viewChanged();
}

std::int32_t StepPlot::stepAt(double x) const
{
    return qRound(std::clamp<double>(positionAt(x), 0, m_session.lastPosition()));
}

std::optional<int> StepPlot::oomAt(QPointF position) const
{
    const Runs runs = m_session.runs();
    for (int index = 0; index < std::ssize(runs); ++index) {
        if (runs[index]->oom() && !runs[index]->training() &&
            runs[index]->lastPosition() <= m_session.uncovered() &&
            QLineF(position, markOf(index)).length() <= 2 * grabDistance)
            return index;
    }
    return std::nullopt;
}

void StepPlot::mousePressEvent(QMouseEvent* event)
{
    m_pressedX = event->position().x();
    const bool isOnCursor =
        std::abs(pixelOf({1.0 * std::max(m_session.cursor(), 1), 1}).x() - m_pressedX) <= grabDistance;
    m_gesture = event->button() != Qt::LeftButton         ? Gesture::Pan
                : isOnCursor && !oomAt(event->position()) ? Gesture::Scrub
                                                          : Gesture::Click;
}

void StepPlot::mouseMoveEvent(QMouseEvent* event)
{
    const double x = event->position().x();
    m_hovered = stepAt(x);
    setCursor(oomAt(event->position()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (m_gesture == Gesture::Click && std::abs(x - m_pressedX) > grabDistance)
        m_gesture = Gesture::Measure;

    if (m_gesture == Gesture::Scrub) {
        m_player.seek(stepAt(x));
    } else if (m_gesture == Gesture::Measure) {
        setRange(Range{stepAt(m_pressedX), stepAt(x)});
    } else if (m_gesture == Gesture::Pan && m_scales.steps) {
        m_isFollowing = false;
        slide(fractionAlong(axis(), positionAt(std::exchange(m_pressedX, x))) -
              fractionAlong(axis(), positionAt(x)));
    }
    emit viewChanged();
}

void StepPlot::mouseReleaseEvent(QMouseEvent* event)
{
    if (std::exchange(m_gesture, Gesture::None) != Gesture::Click)
        return;
    setRange(std::nullopt);
    const std::optional<int> run = oomAt(event->position());
    m_player.seek(run ? m_session.runs()[*run]->lastPosition() : stepAt(event->position().x()));
    if (run) {
        m_session.setFocus(*run);
        emit oomClicked(*run, event->globalPosition().toPoint());
    }
}

void StepPlot::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    resetView();
}

void StepPlot::wheelEvent(QWheelEvent* event)
{
    zoomAbout(positionAt(event->position().x()), std::exp2(event->angleDelta().y() / 240.0));
}

void StepPlot::keyPressEvent(QKeyEvent* event)
{
    const std::int32_t cursor = m_session.cursor();
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoomAbout(cursor, 2);
    case Qt::Key_Minus:
        return zoomAbout(cursor, 0.5);
    case Qt::Key_BracketLeft:
        return setRange(Range{cursor, m_range ? m_range->second : m_session.lastPosition()});
    case Qt::Key_BracketRight:
        return setRange(Range{m_range ? m_range->first : 0, cursor});
    case Qt::Key_Backspace:
        return resetView();
    default:
        LivePlot::keyPressEvent(event);
    }
}

void StepPlot::leaveEvent(QEvent* /*event*/)
{
    m_hovered.reset();
    emit viewChanged();
}

} // namespace astarscope::ui
