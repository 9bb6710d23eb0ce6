#pragma once

#include "core/runs/records.h"

namespace astarscope {

/// Adds to an allocator's refusal what would have fitted.
OomEvent adviseOn(const OutOfMemory& error, const SearchStart& search);

} // namespace astarscope
