#pragma once

#include "core/profiler/line_timeline.h"

#include <map>

namespace astarscope {

struct SnapshotLoop {
    std::int32_t steps = 0;                            ///< 0 if there is no such loop.
    std::map<std::int32_t, std::int64_t> bytesPerStep; ///< By the index of a place.
};

/// That of the OOM that ended the program, or else of the highest total.
std::int32_t positionOfPeak(const Snapshot& snapshot, const ByteSeries& total);

/// The loop whose growth makes up much of the memory at that position. A snapshot knows
/// nothing of steps, so it shows as many blocks of one size from one stack.
SnapshotLoop findLoop(const Snapshot& snapshot, const ByteSeries& total);

} // namespace astarscope
