#pragma once

#include "core/profiler/verdicts/verdict.h"
#include "core/records/run.h"

namespace astarscope {

/// Why a run takes the memory that it does, and what to change.
struct Explanation : Finding {
    Verdict verdict;
    MemoryHistory history;
};

Explanation explain(MemoryHistory history);
Explanation explain(const Run& run);

} // namespace astarscope
