#pragma once

#include "core/jobs/forecast.h"
#include "core/records/json_object.h"

namespace astarscope::app {

// What `search` and `train` print of a forecast.

template <class T>
void setOrNull(JsonObject& json, const std::string& key, std::optional<T> value)
{
    value ? json.set(key, std::move(*value)) : json.set(key, nullptr);
}

JsonObject toJson(const Forecast& forecast);
std::string describe(const Forecast& forecast);

} // namespace astarscope::app
