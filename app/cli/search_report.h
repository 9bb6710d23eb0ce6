#pragma once

#include "core/device/devices.h"
#include "core/jobs/forecast.h"
#include "core/jobs/search_job.h"
#include "core/maps/world_frame.h"

// What `search` prints.

namespace astarscope::app {

struct SearchReport {
    const SearchJob& job;
    std::optional<WorldFrame> frame;
    const ChosenDevice& device;
    std::int64_t budget = 0;
    Forecast forecast;
    const SearchResult* result = nullptr; ///< Null if only the forecast was asked for.
    std::optional<double> cheapestCost;   ///< Of any path, if the search had a cost map and found one.

    std::string json() const;
    std::string text() const;
};

} // namespace astarscope::app
