#include "ui/plot/views/step_plot.h"

#include "core/profiler/line_timeline.h"
#include "ui/common/wording.h"
#include "ui/model/runs/player.h"
#include "ui/model/runs/session.h"
#include "ui/plot/charts/chart_kinds.h"

#include <QMouseEvent>

#include <cmath>

namespace astarscope::ui {
namespace {

constexpr double grabDistance = 5;

std::int64_t allocatedAt(const Run& run, std::int32_t position)
{
    return run.lines() ? run.lines()->total.at(position) : run.memory().sampleAt(position).allocated;
}

/// "Step", unless they are a profile's batches or events.
QString nounOfPositions(const Run& run)
{
    constexpr std::array nouns{"Step", "Sample", "Event"};
    return nouns.at(run.lines() ? static_cast<std::size_t>(run.lines()->along) : 0);
}

QString describeChange(const Run& run, std::int32_t first, std::int32_t last)
{
    last = std::min(last, run.lastPosition());
    if (last <= first)
        return "ended";
    const auto change = static_cast<double>(allocatedAt(run, last) - allocatedAt(run, first));
    return signedBytes(change) + ", " + signedBytes(change / (last - first)) +
           (nounOfPositions(run) == "Step" ? " a step" : " each");
}

QString describeLevel(const Run& run, std::int32_t position)
{
    if (position > run.lastPosition())
        return "ended";
    if (const LineTimeline* const lines = run.lines().get()) {
        return textOf(formatBytes(lines->total.at(position)),
                      lines->snapshot ? concat(" of ", formatBytes(lines->ceiling.at(position)), " reserved")
                                      : "");
    }
    const MemorySample sample = run.memory().sampleAt(position);
    return textOf(formatBytes(sample.allocated), " of ", formatBytes(sample.reserved), " reserved");
}

} // namespace

StepPlot::StepPlot(Session& session, Player& player) : m_session(session), m_player(player)
{
    setAccessibleName("Memory per step");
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

Axis StepPlot::axis() const
{
    return stepAxisOf(m_session.runs(), m_scales, m_session.isLive());
}

void StepPlot::setFollowing(bool isFollowing)
{
    m_isFollowing = isFollowing;
    if (!isFollowing && !isZoomed()) {
        showSteps(axis().first, axis().last);
        m_isFrozenWhole = true;
    } else if (isFollowing && m_isFrozenWhole) {
        showSteps({}, {});
    }
    refresh();
}

void StepPlot::resetView()
{
    m_isFollowing = true;
    setRange(std::nullopt);
    showSteps({}, {});
}

void StepPlot::takeViewOf(const StepPlot& other)
{
    const auto viewOf = [](const StepPlot& plot) {
        return std::tie(plot.m_scales, plot.m_isFollowing, plot.m_range, plot.m_hovered);
    };
    if (viewOf(*this) == viewOf(other))
        return;
    m_isFollowing = other.m_isFollowing;
    m_isFrozenWhole = other.m_isFrozenWhole;
    m_hovered = other.m_hovered;
    setBand(m_range = other.m_range);
    setScales(other.m_scales);
}

void StepPlot::showSteps(std::optional<double> first, std::optional<double> last)
{
    m_isFrozenWhole = false;
    setScales({m_scales.logSteps, m_scales.logMemory, first, last});
}

void StepPlot::refresh()
{
    if (const std::tuple now{m_session.revision(), m_session.uncovered(), m_session.focus()};
        std::exchange(m_drawn, now) != now)
        invalidate();
    if (m_isFollowing && isZoomed() && m_gesture == Gesture::None &&
        !axis().contains(std::max(m_session.cursor(), 1)))
        slide(axis().fractionOf(std::max(m_session.cursor(), 1)) -
              (m_session.cursor() > axis().last ? 0.9 : 0.1));
    setCursorLine(m_session.cursor());
    emit viewChanged();
}

Chart StepPlot::build(const ChartLook& look) const
{
    return stepMemoryChart().build({m_session.namedSteps(),
                                    look,
                                    m_scales,
                                    {},
                                    m_session.focus(),
                                    m_session.uncovered(),
                                    m_session.isLive()});
}

QString StepPlot::readout() const
{
    const Runs runs = m_session.runs();
    const NamedRuns& names = m_session.namedRuns();
    const std::int32_t position = m_hovered.value_or(m_session.cursor());
    QStringList parts;
    for (int index = 0; index < std::ssize(names); ++index) {
        if (runs[index]->memory().samples().empty() && !runs[index]->lines())
            continue;
        parts << (names.size() > 1 ? names[index].name + ' ' : QString()) +
                     (m_range ? describeChange(*runs[index], m_range->first, m_range->second)
                              : describeLevel(*runs[index], position));
    }
    if (parts.isEmpty())
        return {};
    const QString noun = nounOfPositions(*m_session.focusedRun());
    if (m_session.focusedRun()->lines() && m_session.lastPosition() == 0)
        return parts.join("; ");
    return noun +
           (m_range ? textOf("s ", groupDigits(m_range->first), " to ", groupDigits(m_range->second), ": ")
                    : textOf(" ", groupDigits(position), ": ")) +
           parts.join("; ");
}

QPointF StepPlot::markOf(int run) const
{
    return pixelOf(oomPlaceOf(*m_session.runs().at(run)));
}

void StepPlot::zoomAbout(double position, double factor)
{
    constexpr double fewestSteps = 4;
    const Axis whole =
        stepAxisOf(m_session.runs(), {m_scales.logSteps, m_scales.logMemory}, m_session.isLive());
    Axis shown = axis();
    // The zoom goes into one side of the break.
    if (const std::optional<double> breakAt = std::exchange(shown.breakAt, std::nullopt);
        breakAt && factor > 1)
        (position <= *breakAt ? shown.last : shown.first) = *breakAt;
    const double pivot = std::clamp(shown.fractionOf(position), 0.0, 1.0);
    const double first = std::max(whole.first, shown.at(pivot - pivot / factor));
    const double last = std::min(whole.last, shown.at(pivot + (1 - pivot) / factor));
    if (last - first < fewestSteps)
        return;
    // Looking at another place than the cursor's, the user does not want to be taken back.
    const bool isWhole = first == whole.first && last == whole.last;
    m_isFollowing = isWhole || (m_isFollowing && m_session.cursor() >= first && m_session.cursor() <= last);
    isWhole ? showSteps({}, {}) : showSteps(first, last);
}

void StepPlot::slide(double fractions)
{
    const Axis shown = axis();
    const double leftmost = std::min(0.0, shown.fractionOf(shown.isLogarithmic ? 1 : 0));
    fractions =
        std::clamp(fractions, leftmost, std::max(0.0, shown.fractionOf(m_session.lastPosition()) - 0.9));
    showSteps(shown.at(fractions), shown.at(1 + fractions));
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
    } else if (m_gesture == Gesture::Pan && isZoomed()) {
        m_isFollowing = false;
        slide(axis().fractionOf(positionAt(std::exchange(m_pressedX, x))) - axis().fractionOf(positionAt(x)));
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
