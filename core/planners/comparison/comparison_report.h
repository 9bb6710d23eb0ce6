#pragma once

#include "core/planners/comparison/comparison.h"
#include "core/records/json_object.h"
#include "core/records/text_table.h"

#include <filesystem>

namespace astarscope {

/// A row for each planner.
TextTable tableOf(const Comparison& comparison);
/// A row for each planner but the first, with its scores less that one's.
TextTable differencesOf(const Comparison& comparison);

/// The keys at the top describe the first model, and `weighted` is the planner with this g-ratio.
JsonObject toJson(const Comparison& comparison, double weightedRatio = 0.2);

/// CSV, with a row for each problem and planner.
std::string rowsOf(const Comparison& comparison);
/// Whether a file starts as those rows do.
bool holdsRows(const std::filesystem::path& path);
/// Throws ForeignFile if anything else is there.
void checkRowsMayReplace(const std::filesystem::path& path);

} // namespace astarscope
