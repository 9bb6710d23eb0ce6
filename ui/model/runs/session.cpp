#include "ui/model/runs/session.h"

#include "ui/model/runs/pacer.h"

#include <QScopeGuard>
#include <QTimer>

#include <algorithm>

namespace astarscope::ui {

std::shared_ptr<const Run> Session::Entry::steps() const
{
    if (lines)
        return lines;
    return run->keptSearches().empty()
               ? run
               : run->keptSearches().at(detail.value_or(run->keptSearches().size() - 1));
}

std::vector<RunId> Session::reset(int count, Start start, bool areMadeHere)
{
    const auto unpinned =
        std::stable_partition(m_entries.begin(), m_entries.end(), std::mem_fn(&Entry::isPinned));
    const std::vector<Entry> old(unpinned, m_entries.end());
    const bool staysInPlace = start == Start::InPlace && std::ssize(old) == count;
    m_entries.erase(unpinned, m_entries.end());

    m_firstCurrentId = m_nextId;
    std::vector<RunId> ids;
    for (int index = 0; index < count; ++index) {
        m_entries.push_back({.id = ids.emplace_back(m_nextId++),
                             .wasMadeHere = areMadeHere,
                             .awaitsSuccessor = staysInPlace});
        if (staysInPlace)
            m_entries.back().run = old[index].run;
    }
    if (!staysInPlace)
        m_focus = std::max(static_cast<int>(m_entries.size()) - 1, 0);
    m_cursor = m_uncovered = 0;
    m_destination = start == Start::AtBeginning || start == Start::Live ? 0 : Run::cleanupPosition;
    m_pacer = start == Start::Live && count > 0 ? std::make_shared<Pacer>() : nullptr;
    revise();
    return ids;
}

void Session::setRun(RunId id, std::shared_ptr<Run> run)
{
    Entry& entry = entryOf(id);
    entry.run = std::move(run);
    entry.awaitsSuccessor = false;
    revise();
}

void Session::append(RunId id, std::vector<Record> records)
{
    const auto notify = qScopeGuard([this] { revise(); });
    Run& run = *entryOf(id).run;
    for (Record& record : records)
        run.append(std::move(record));
}

void Session::setRecords(RunId id, std::shared_ptr<const std::vector<Record>> records)
{
    // The run has ended, so it may have been pinned and removed meanwhile.
    for (Entry& entry : m_entries) {
        if (entry.id == id)
            entry.records = std::move(records);
    }
    emit changed();
}

Runs Session::runs() const
{
    Runs runs;
    for (const Entry& entry : m_entries)
        runs.push_back(entry.steps().get());
    return runs;
}

Runs Session::trainings() const
{
    Runs runs;
    for (const Entry& entry : m_entries) {
        if (entry.run->training())
            runs.push_back(entry.run.get());
    }
    return runs;
}

NamedRuns Session::namedSteps() const
{
    NamedRuns steps = m_named;
    for (std::size_t index = 0; index < steps.size(); ++index)
        steps[index].run = m_entries[index].steps();
    return steps;
}

NamedRuns Session::comparedSteps() const
{
    const NamedRuns steps = namedSteps();
    const auto first = steps.begin() + std::max(m_focus - 1, 0);
    return {first, first + std::min<std::ptrdiff_t>(2, steps.end() - first)};
}

void Session::rename(int index, const QString& name, std::optional<int> colour)
{
    m_entries.at(index).givenName = name;
    if (colour)
        m_entries[index].keptColour = colour;
    revise();
}

void Session::setFocus(int index)
{
    if (index < 0 || index == m_focus || index >= std::ssize(m_entries))
        return;
    m_focus = index;
    emit changed();
}

void Session::setPinned(int index, bool isPinned)
{
    Entry& entry = m_entries.at(index);
    entry.isPinned = isPinned && entry.canBePinned();
    entry.awaitsPin = isPinned && !entry.isPinned && isLive();
    entry.keptColour = m_named[index].colour;
    if (entry.awaitsPin)
        return followEnd();
    if (!entry.isPinned && entry.id < m_firstCurrentId) {
        m_entries.erase(m_entries.begin() + index);
        m_focus = std::max(static_cast<int>(m_entries.size()) - 1, 0);
    }
    revise();
}

void Session::removePinned()
{
    std::erase_if(m_entries, std::mem_fn(&Entry::isPinned));
    m_focus = std::max(static_cast<int>(m_entries.size()) - 1, 0);
    revise();
}

void Session::setProfile(int index, std::shared_ptr<const Run> lines,
                         std::shared_ptr<const Explanation> explanation)
{
    m_entries.at(index).lines = std::move(lines);
    m_entries.at(index).explanation = std::move(explanation);
    revise();
}

void Session::showKeptSearch(int index, std::size_t detail)
{
    m_entries.at(index).detail = detail;
    m_uncovered = std::max(m_uncovered, lastPosition());
    revise();
}

bool Session::showEpoch(std::int32_t epoch)
{
    bool isKept = false;
    for (int index = 0; index < std::ssize(m_entries); ++index) {
        if (const std::optional<std::size_t> detail = m_entries[index].run->detailOfEpoch(epoch)) {
            isKept = true;
            showKeptSearch(index, *detail);
        }
    }
    return isKept;
}

void Session::setCursor(std::int32_t position)
{
    m_destination = std::clamp(position, 0, isLive() ? Run::cleanupPosition : lastPosition());
    if (isLive())
        m_pacer->allow(m_destination);
    moveCursor();
}

void Session::followEnd()
{
    m_destination = Run::cleanupPosition;
    isLive() ? endLive() : moveCursor();
}

void Session::endLive()
{
    if (isLive())
        std::exchange(m_pacer, nullptr)->allow(Run::cleanupPosition);
    revise();
}

std::int32_t Session::focusedPosition() const
{
    return m_entries.empty() ? 0 : std::min(m_cursor, focusedRun()->lastPosition());
}

std::int32_t Session::lastPosition() const
{
    std::int32_t last = 0;
    for (const Run* run : runs())
        last = std::max(last, run->lastPosition());
    return last;
}

std::int32_t Session::expectedLastPosition() const
{
    const Runs all = runs();
    std::int32_t last = 0;
    for (const Run* run : all)
        last = std::max(last, isLive() ? expectedLengthOf(*run, all).positions : run->lastPosition());
    return last;
}

Session::Entry& Session::entryOf(RunId id)
{
    const auto entry = std::ranges::find(m_entries, id, &Entry::id);
    if (entry == m_entries.end())
        throw std::logic_error("records came for a run that has left the session");
    return *entry;
}

void Session::revise()
{
    ++m_revision;
    m_named.clear();
    for (Entry& entry : m_entries) {
        if (entry.canBePinned() && std::exchange(entry.awaitsPin, false))
            entry.isPinned = true;
        m_named.push_back({entry.run, entry.givenName, entry.keptColour});
    }
    m_named = named(std::move(m_named));
    moveCursor();
}

void Session::moveCursor()
{
    m_cursor = std::min(m_destination, lastPosition());
    m_uncovered = std::max(m_uncovered, m_cursor);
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
