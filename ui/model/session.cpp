#include "ui/model/session.h"

#include <QScopeGuard>
#include <QTimer>

#include <algorithm>

namespace astarscope::ui {

void Session::reset(int count, Start start)
{
    m_runs.clear();
    std::generate_n(std::back_inserter(m_runs), count, [] { return std::make_shared<Run>(); });
    m_focus = std::max(count - 1, 0);
    m_uncovered = 0;
    m_followsEnd = start == Start::AtEnd;
    moveCursor(0);
}

void Session::append(int index, std::vector<Record> records)
{
    const auto notify = qScopeGuard([this] { moveCursor(m_followsEnd ? lastPosition() : m_cursor); });
    for (Record& record : records)
        m_runs.at(index)->append(std::move(record));
}

Runs Session::runs() const
{
    Runs runs;
    for (const auto& run : m_runs)
        runs.push_back(run.get());
    return runs;
}

std::vector<std::shared_ptr<const Run>> Session::snapshot() const
{
    std::vector<std::shared_ptr<const Run>> runs;
    for (const auto& run : m_runs)
        runs.push_back(run->end() ? run : std::make_shared<Run>(*run)); // A run that has ended never changes.
    return runs;
}

void Session::setFocus(int index)
{
    if (index < 0 || index == m_focus || std::cmp_greater_equal(index, m_runs.size()))
        return;
    m_focus = index;
    emit changed();
}

void Session::setCursor(std::int32_t position)
{
    m_followsEnd = false;
    moveCursor(std::clamp(position, 0, lastPosition()));
}

void Session::followEnd()
{
    m_followsEnd = true;
    moveCursor(lastPosition());
}

std::int32_t Session::focusedPosition() const
{
    return m_runs.empty() ? 0 : std::min(m_cursor, focusedRun()->lastPosition());
}

std::int32_t Session::lastPosition() const
{
    std::int32_t last = 0;
    for (const auto& run : m_runs)
        last = std::max(last, run->lastPosition());
    return last;
}

void Session::moveCursor(std::int32_t position)
{
    m_cursor = position;
    m_uncovered = std::max(m_uncovered, position);
    emit changed();
}

void refreshWith(const Session& session, QObject* view, const std::function<void()>& refresh)
{
    auto* const timer = new QTimer(view);
    timer->setSingleShot(true);
    QObject::connect(timer, &QTimer::timeout, view, refresh);
    QObject::connect(&session, &Session::changed, timer, [timer] {
        if (!timer->isActive())
            timer->start(0);
    });
    timer->start(0);
}

} // namespace astarscope::ui
