#pragma once

#include "core/jobs/forecast.h"
#include "core/records/json_object.h"

namespace astarscope::app {

// What `search` and `train` print of a forecast.

JsonObject toJson(const Forecast& forecast);
std::string describe(const Forecast& forecast);

} // namespace astarscope::app
