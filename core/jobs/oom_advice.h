#pragma once

#include "core/memory/caching_allocator.h"
#include "core/records/records.h"
#include "core/settings/setting.h"

// Refusals as events, with their remedies worded for the command line and the run file.

namespace astarscope {

/// A refusal as an event, with no map and no remedy yet.
OomEvent oomEventOf(const OutOfMemory& error, const CachingAllocator& allocator, MemoryKind memory);

/// Adds to a refusal, while the job still holds its buffers, what would have fitted.
OomEvent oomEventWithAdvice(const OutOfMemory& error, const SearchStart& search,
                            const CachingAllocator& allocator, MemoryKind memory);

std::string adviceOnTraining(const SettingValues& settings, const OomReport& report, MemoryKind memory);

} // namespace astarscope
