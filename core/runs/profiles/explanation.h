#pragma once

#include "core/runs/profiles/profile.h"
#include "core/runs/run.h"

namespace astarscope {

enum class Verdict : std::uint8_t { PerStepGrowth, Retention, HighPeak, Fragmentation, Flat, TooShort };

constexpr Names<6> enumNames(Verdict)
{
    return {"per_step_growth", "retention", "high_peak", "fragmentation", "flat", "too_short"};
}

struct Holder {
    SourceLine place; ///< Without a file if it is no line of code; `source` then says what it is.
    std::int64_t bytes = 0;
    std::int64_t bytesPerStep = 0;
};

struct Finding {
    Verdict verdict = Verdict::TooShort;
    std::string summary; ///< The verdict, with its evidence.
    std::string remedy;  ///< Empty if nothing needs doing.
};

/// What holds a run's memory, going by its records alone.
struct Explanation : Finding {
    std::int64_t peakAllocated = 0;
    std::int64_t allocated = 0; ///< At the end, as is `reserved`.
    std::int64_t reserved = 0;
    std::vector<Holder> holders; ///< At a run's peak or a snapshot's end, largest first.
    std::int64_t otherBytes = 0; ///< What the device counted beside the traced lines.
    std::int32_t steps = 0;      ///< Of a loop whose growth makes up much of the peak; otherwise 0.
};

Explanation explain(const Run& run);

} // namespace astarscope
