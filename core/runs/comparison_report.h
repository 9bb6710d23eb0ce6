#pragma once

#include "core/jobs/comparison.h"
#include "core/runs/json_object.h"
#include "core/runs/text_table.h"

namespace astarscope {

/// A row for each planner.
TextTable tableOf(const Comparison& comparison);
/// A row for each planner but the first, with its scores less that one's.
TextTable differencesOf(const Comparison& comparison);

/// The keys at the top describe the first model.
JsonObject toJson(const Comparison& comparison);

/// CSV, with a row for each problem and planner.
std::string rowsOf(const Comparison& comparison);

} // namespace astarscope
