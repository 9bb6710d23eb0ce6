#pragma once

#include "core/profiler/line_timeline.h"
#include "core/records/run.h"

namespace astarscope {

/// A part of a traced training that has a profile.
struct TracedPeriod {
    /// In the order in which they can follow each other.
    enum class End : std::uint8_t { Oom, Batch, Epoch };

    std::int32_t epoch = 0;
    std::int32_t batch = 0; ///< One past the last, for what follows that.
    End end = End::Batch;
    std::shared_ptr<const Profile> profile;
    std::int64_t peakOnDevice = 0;

    std::string place() const; ///< "epoch 2, batch 1"
    std::string name() const;  ///< It also tells an OOM from the batch that got over it.
};

/// In order. Of the OOMs, a run keeps only the latest, and that counts only if its batch was traced.
std::vector<TracedPeriod> tracedPeriodsOf(const Run& training);

/// Which part of some traced trainings to show. Among the periods that match, it is the most telling one.
struct PeriodChoice {
    bool isOfAll = false;   ///< What each period leaves, in place of the steps of one.
    std::int32_t epoch = 0; ///< 0 for any, as for `batch`.
    std::int32_t batch = 0;
    std::optional<TracedPeriod::End> end;

    friend bool operator==(const PeriodChoice&, const PeriodChoice&) = default;
};

/// For each run, one along its lines, with the map if their steps are those of a search that was kept; or
/// null if nothing of it was traced. With no choice they bear out the verdict, all at one batch if they can.
std::vector<std::shared_ptr<const Run>> linesOf(std::span<const Run* const> runs, PeriodChoice choice = {});

} // namespace astarscope
