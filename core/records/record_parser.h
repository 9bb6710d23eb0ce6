#pragma once

#include "core/records/records.h"

#include <optional>

namespace astarscope {

/// Reads a line of a run file. Gives nothing for a type of record that this version does not know.
/// Throws InputError.
std::optional<Record> parseRecord(std::string_view line);

bool isJsonObject(std::string_view line);

} // namespace astarscope
