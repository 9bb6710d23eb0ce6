#pragma once

#include "core/records/json_object.h"
#include "core/records/records.h"

namespace astarscope {

/// A record as its line in a run file has it.
JsonObject toJson(const Record& record);

} // namespace astarscope
