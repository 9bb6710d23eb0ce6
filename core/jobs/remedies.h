#pragma once

#include "core/jobs/forecast.h"
#include "core/settings/setting.h"

// What to do about running out of memory, as data. Each front end words it in its own way.

namespace astarscope {

enum class RemedyKind : std::uint8_t { UseSparse, StopEarlier, DropGraphs, UseNarrowEncoder, MoreMemory };

struct Remedy {
    RemedyKind kind;
    SettingValues changes;   ///< To the settings of the search or the training.
    std::int64_t budget = 0; ///< In which the job then fits, or is worth another try; 0 for the same.
};

/// Best first, for a search that ran out of memory, or only is projected to.
std::vector<Remedy> remediesForSearch(JobShape shape, const Forecast& projected,
                                      const std::optional<OomEvent>& oom);

/// Best first, for a training in which not even one map fitted.
std::vector<Remedy> remediesForTraining(const SettingValues& settings, const OomReport& report);

} // namespace astarscope
