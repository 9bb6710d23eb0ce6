#pragma once

#include "core/records/memory_timeline.h"
#include "core/records/search_replay.h"

#include <memory>
#include <optional>

namespace astarscope {

struct LineTimeline;

enum class EventKind : std::uint8_t { OutOfMemory, Retry, CacheRelease, DeviceFailure, Split, Failure };

constexpr Names<6> enumNames(EventKind)
{
    return {"oom", "retry", "cache_release", "device_failure", "split", "failure"};
}

struct RunEvent {
    std::int32_t position = 0;
    EventKind kind = EventKind::OutOfMemory;
    std::string text;
    std::int32_t epoch = 0;            ///< In a training run, whose events all have position 0.
    std::optional<std::size_t> detail; ///< The index of the search in which it happened, if that was kept.
};

/// All that a job's records have told so far.
///
/// One position runs through it: 0 is the set-up, 1 to n are the forward steps, and the backward steps
/// count on from n + 1. An encoder's forward pass belongs to 0, and its backward pass to one last position.
class Run {
public:
    /// Where the final release of all buffers stands: after every step.
    static constexpr std::int32_t cleanupPosition = std::numeric_limits<std::int32_t>::max();

    /// An ended run whose positions are those of `lines`, with the map of a detail that took the same steps.
    static Run ofLines(std::shared_ptr<const LineTimeline> lines, std::int32_t lastPosition, RunStart start,
                       const Run* detail = nullptr);

    /// Throws InputError for a record that cannot follow the earlier ones.
    void append(Record record);

    const std::optional<RunStart>& start() const { return m_start; }
    const std::optional<SearchReplay>& search() const { return m_search; }
    const std::optional<TrainingStart>& training() const { return m_training; }
    const std::vector<EpochEnd>& epochs() const { return m_epochs; }
    const std::vector<BatchEnd>& batches() const { return m_batches; }
    /// The searches out of a training run that are complete. Each can be stepped through like any other run.
    const std::vector<std::shared_ptr<const Run>>& keptSearches() const { return m_keptSearches; }
    const std::optional<KeptSearchStart>& origin() const
    {
        return m_origin;
    }                                                            ///< Of a run that is such a detail.
    const std::optional<OomEvent>& oom() const { return m_oom; } ///< The latest.
    /// The latest that split a training batch. Validation has chunks of its own, in batch 0.
    const std::optional<OomEvent>& batchSplit() const { return m_batchSplit; }
    const std::optional<RunEnd>& end() const { return m_end; }
    const MemoryTimeline& memory() const { return m_memory; }
    const std::shared_ptr<const LineTimeline>& lines() const { return m_lines; } ///< Only from along().
    const std::vector<RunEvent>& events() const { return m_events; }

    /// The index of an epoch's hardest search, or else of its last one that was kept.
    std::optional<std::size_t> detailOfEpoch(std::int32_t epoch) const;

    std::int32_t forwardSteps() const { return m_search ? m_search->steps() : 0; }
    std::int32_t lastPosition() const { return m_lastPosition; }
    std::int32_t positionOf(const Stamp& stamp) const;
    Stamp stampAt(std::int32_t position) const;

    /// The device's latest report by then, or else its first.
    std::optional<DeviceSample> deviceSampleAt(std::int32_t position) const;

private:
    void add(RunStart start);
    void add(SearchStart start);
    void add(const SearchSteps& steps);
    void add(const SearchEnd& end);
    void add(const BackwardProgress& progress);
    void add(const MemoryChange& change);
    void add(const DeviceSample& sample);
    void add(OomEvent oom);
    void add(RunEnd end);
    void add(TrainingStart start);
    void add(const EpochEnd& epoch);
    void add(const BatchEnd& batch);
    void add(const KeptSearchStart& start);
    void add(KeptSearchEnd end);
    void add(SearchGradient gradient);
    void addToKeptSearch(Record record);

    SearchReplay& startedSearch();
    std::int32_t reach(const Stamp& stamp);

    std::optional<RunStart> m_start;
    std::optional<SearchReplay> m_search;
    std::optional<TrainingStart> m_training;
    std::vector<EpochEnd> m_epochs;
    std::vector<BatchEnd> m_batches;
    std::optional<KeptSearchStart> m_origin;
    std::vector<std::shared_ptr<const Run>> m_keptSearches;
    std::vector<Run> m_openSearch; ///< At most one: a class cannot hold an optional of itself.
    std::optional<OomEvent> m_oom;
    std::optional<OomEvent> m_batchSplit;
    std::optional<RunEnd> m_end;
    MemoryTimeline m_memory;
    std::shared_ptr<const LineTimeline> m_lines;
    std::vector<DeviceSample> m_deviceSamples;
    std::vector<RunEvent> m_events;
    std::int32_t m_lastPosition = 0;
    std::optional<std::int32_t> m_backwardStart; ///< The position before its first step, once it has begun.
    std::optional<std::int32_t> m_encoderBackward;
};

} // namespace astarscope
