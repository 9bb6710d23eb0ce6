#pragma once

#include <cuda_runtime.h>

#include <optional>
#include <stdexcept>

namespace standin {

class WatchdogTimeout : public std::exception {};

/// The order of blocks, of warps, and of the lanes between two meetings. It is shuffled by the seed.
struct Schedule {
    std::uint64_t seed = 0;
    bool isReversed = false;
};

/// Runs every thread of a launch. A warp goes on as far as it can before the next starts, which is the
/// hardest order on a missing barrier. Throws Violation for barriers that cannot be met.
void runGrid(const Launch& launch, Schedule schedule, std::optional<std::int64_t> watchdogMeetings);

} // namespace standin
