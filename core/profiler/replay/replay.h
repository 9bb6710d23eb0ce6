#pragma once

#include "core/profiler/replay/card.h"
#include "core/records/profile.h"

namespace astarscope {

/// What a trace reserves at most on a card of that size. Nothing if an allocation fails.
std::optional<std::int64_t> peakReservedBy(const AllocationTrace& trace,
                                           std::int64_t capacity = Card::unlimited);

/// The most that it needs mapped at once under PyTorch's `expandable_segments`.
std::int64_t peakMappedBy(const AllocationTrace& trace);

/// The smallest card on which every allocation succeeds, given what the trace reserves without a limit.
std::int64_t leastCapacityFor(const AllocationTrace& trace, std::int64_t peakReserved);

Capacity capacityFor(const AllocationTrace& trace);

} // namespace astarscope
