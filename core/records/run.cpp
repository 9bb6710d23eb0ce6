#include "core/records/run.h"

#include "core/base/text.h"

#include <algorithm>

namespace astarscope {

namespace {

constexpr std::int32_t mostEpochs = 1'000'000;

void checkSizes(const auto& period)
{
    if (period.allocated < 0 || period.peakAllocated < period.allocated || period.reserved < period.allocated)
        throw InputError("its sizes are impossible");
}

std::int64_t checkedBudget(std::int64_t budget)
{
    if (constexpr std::int64_t largest = std::int64_t{1} << 50; budget < 0 || budget > largest)
        throw InputError("the run has an impossible budget");
    return budget;
}

} // namespace

Run Run::ofLines(std::shared_ptr<const LineTimeline> lines, std::int32_t lastPosition, RunStart start,
                 const Run* detail)
{
    Run run;
    run.m_start = std::move(start);
    run.m_end.emplace();
    run.m_lastPosition = lastPosition;
    run.m_lines = std::move(lines);
    if (!detail)
        return run;
    run.m_origin = detail->m_origin;
    run.m_search = detail->m_search;
    if (run.m_lastPosition < detail->forwardSteps()) { // Its steps were foreseen, and not all taken.
        Trace taken = detail->m_search->trace();
        taken.order.resize(run.m_lastPosition);
        taken.relaxed.resize(run.m_lastPosition);
        run.m_search.emplace(detail->m_search->start()).append({0, std::move(taken)});
    }
    return run;
}

void Run::append(Record record)
{
    if (m_start.has_value() == std::holds_alternative<RunStart>(record))
        throw InputError("a run has one \"run\" record, and it comes first");
    if (m_end)
        throw InputError("the run has ended already");
    if (!m_openSearch.empty() && !std::holds_alternative<KeptSearchEnd>(record))
        return addToKeptSearch(std::move(record));
    std::visit([this](auto& alternative) { add(std::move(alternative)); }, record);
}

std::optional<std::size_t> Run::detailOfEpoch(std::int32_t epoch) const
{
    std::optional<std::size_t> found;
    for (std::size_t index = 0; index < m_keptSearches.size(); ++index) {
        const KeptSearchStart& origin = *m_keptSearches[index]->origin();
        if (origin.epoch == epoch && origin.reason == KeptSearchReason::Hardest)
            return index;
        if (origin.epoch == epoch)
            found = index;
    }
    return found;
}

std::int32_t Run::positionOf(const Stamp& stamp) const
{
    switch (stamp.phase) {
    case Phase::Setup:
    case Phase::EncoderForward:
        return 0;
    case Phase::Forward:
        return stamp.step;
    case Phase::Backward:
        return m_backwardStart.value_or(forwardSteps()) + std::max(stamp.step, 1);
    case Phase::EncoderBackward:
        return m_encoderBackward.value_or(m_lastPosition + 1);
    case Phase::Cleanup:
        break;
    }
    return cleanupPosition;
}

Stamp Run::stampAt(std::int32_t position) const
{
    if (position == m_encoderBackward)
        return {.phase = Phase::EncoderBackward};
    if (m_backwardStart && position > *m_backwardStart)
        return {.phase = Phase::Backward, .step = position - *m_backwardStart};
    return {.phase = position == 0 ? Phase::Setup : Phase::Forward, .step = position};
}

std::optional<DeviceSample> Run::deviceSampleAt(std::int32_t position) const
{
    if (m_deviceSamples.empty())
        return std::nullopt;
    return std::partition_point(
        m_deviceSamples.begin() + 1, m_deviceSamples.end(),
        [&](const DeviceSample& sample) { return positionOf(sample.stamp) <= position; })[-1];
}

void Run::add(RunStart start)
{
    checkedBudget(start.budget);
    if (start.available < 0)
        throw InputError("the run has an impossible budget");
    m_start = std::move(start);
}

void Run::add(SearchStart start)
{
    if (m_training || m_search)
        throw InputError("the run has a search or a training already");
    m_search.emplace(std::move(start));
}

void Run::add(const SearchSteps& steps)
{
    if (m_backwardStart)
        throw InputError("forward steps cannot follow backward ones");
    startedSearch().append(steps);
    reach({.phase = Phase::Forward, .step = forwardSteps()});
}

void Run::add(const SearchEnd& end)
{
    startedSearch().end(end.status);
}

void Run::add(const BackwardProgress& progress)
{
    reach({.phase = Phase::Backward, .step = progress.steps});
}

void Run::add(const MemoryChange& change)
{
    const std::int32_t position = reach(change.stamp);
    m_memory.append(position, change);
    if (change.action == MemoryAction::Retry) {
        m_events.push_back({std::min(position, m_lastPosition), EventKind::Retry,
                            concat("A segment of ", formatBytes(change.bytes),
                                   " was refused; retrying with the cache emptied.")});
    } else if (change.action == MemoryAction::EmptyCache) {
        m_events.push_back({std::min(position, m_lastPosition), EventKind::CacheRelease,
                            change.bytes == 0
                                ? "Emptying the cache released nothing: every segment was in use."
                                : concat("Emptying the cache released ", formatBytes(change.bytes), ".")});
    }
}

void Run::add(const DeviceSample& sample)
{
    if (sample.used < 0 || sample.total < 0)
        throw InputError("the device's memory cannot be negative");
    reach(sample.stamp);
    m_deviceSamples.push_back(sample);
}

void Run::add(OomEvent oom)
{
    const std::int32_t position = m_training ? 0 : reach(oom.report.stamp);
    m_events.push_back({std::min(position, m_lastPosition),
                        oom.splitInto > 0 ? EventKind::Split : EventKind::OutOfMemory,
                        concat(oom.message, " ", oom.remedy), m_training ? oom.report.stamp.epoch : 0,
                        m_openSearch.empty() ? std::nullopt : std::optional(m_keptSearches.size())});
    if (oom.splitInto > 0 && oom.report.stamp.batch > 0)
        m_batchSplit = oom;
    m_oom = std::move(oom);
}

void Run::add(RunEnd end)
{
    if (end.outcome == Outcome::DeviceFailure || end.outcome == Outcome::Failed) {
        const std::int32_t epoch = m_epochs.empty() ? (m_training ? 1 : 0) : m_epochs.back().epoch + 1;
        m_events.push_back({m_lastPosition,
                            end.outcome == Outcome::Failed ? EventKind::Failure : EventKind::DeviceFailure,
                            end.message, epoch});
    }
    m_end = std::move(end);
}

void Run::add(TrainingStart start)
{
    if (m_training || m_search)
        throw InputError("the run has a search or a training already");
    m_training = std::move(start);
}

void Run::add(const EpochEnd& epoch)
{
    if (!m_training || epoch.epoch <= (m_epochs.empty() ? 0 : m_epochs.back().epoch) ||
        epoch.epoch > mostEpochs)
        throw InputError("epochs follow a \"training\" record, in order");
    checkSizes(epoch);
    const std::int64_t budget = epoch.budget == 0 ? m_start->budget : checkedBudget(epoch.budget);
    m_epochs.emplace_back(epoch).budget = budget;
}

void Run::add(const BatchEnd& batch)
{
    const auto placeOf = [](const BatchEnd& end) { return std::pair{end.epoch, end.batch}; };
    if (!m_training || batch.epoch < 1 || batch.epoch > mostEpochs || batch.batch < 1 ||
        (!m_batches.empty() && placeOf(batch) <= placeOf(m_batches.back())))
        throw InputError("batches follow a \"training\" record, in order");
    checkSizes(batch);
    m_batches.push_back(batch);
}

void Run::add(const KeptSearchStart& start)
{
    if (!m_training)
        throw InputError("only a training run has \"detail\" records");
    Run& detail = m_openSearch.emplace_back();
    detail.m_start = m_start;
    if (start.budget != 0)
        detail.m_start->budget = checkedBudget(start.budget);
    detail.m_origin = start;
}

void Run::addToKeptSearch(Record record)
{
    if (std::holds_alternative<RunEnd>(record) || std::holds_alternative<TrainingStart>(record))
        throw InputError("a \"detail_end\" record must come before this one");
    if (const auto* const oom = std::get_if<OomEvent>(&record))
        add(*oom);
    m_openSearch.front().append(std::move(record));
}

void Run::add(KeptSearchEnd /*end*/)
{
    if (m_openSearch.empty() || !m_openSearch.front().search())
        throw InputError("a \"detail\" and a \"search\" record must come before this one");
    Run& detail = m_openSearch.front();
    detail.append(RunEnd{detail.oom() ? Outcome::OutOfMemory : Outcome::Done});
    m_keptSearches.push_back(std::make_shared<const Run>(std::move(detail)));
    m_openSearch.clear();
}

void Run::add(SearchGradient gradient)
{
    startedSearch().setGradient(std::move(gradient.byCost));
}

SearchReplay& Run::startedSearch()
{
    if (!m_search)
        throw InputError("there is no \"search\" record before this one");
    return *m_search;
}

std::int32_t Run::reach(const Stamp& stamp)
{
    std::int64_t mostSteps = maxMapCells;
    if (m_search)
        mostSteps = stamp.phase == Phase::Backward ? forwardSteps() : m_search->start().map.size.cells();
    if (stamp.step < 0 || stamp.step > mostSteps)
        throw InputError(concat("this search can have no ", nameOf(stamp.phase), " step ", stamp.step));
    if (stamp.phase == Phase::Backward && !m_backwardStart)
        m_backwardStart = m_lastPosition;
    const std::int32_t position = positionOf(stamp);
    if (stamp.phase == Phase::EncoderBackward)
        m_encoderBackward = position;
    if (position != cleanupPosition)
        m_lastPosition = std::max(m_lastPosition, position);
    return position;
}

} // namespace astarscope
