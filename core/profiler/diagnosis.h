#pragma once

#include "core/profiler/explanation.h"
#include "core/records/json_object.h"
#include "core/records/run_reader.h"

namespace astarscope {

/// All that `explain` says of a run file or a snapshot. Each list has an entry for each device.
struct Diagnosis {
    std::vector<Run> runs;
    std::vector<Explanation> explanations;
    std::size_t urgent = 0; ///< The device to look at first.
};

/// Errors name the file.
Diagnosis diagnose(const std::filesystem::path& path);

enum class HoldersAt : std::uint8_t { Peak, End };

constexpr Names<2> enumNames(HoldersAt)
{
    return {"peak", "end"};
}

JsonObject toJson(const Diagnosis& diagnosis, HoldersAt at);
JsonObject toJson(const SourceLine& place);

std::string describeInFull(const Diagnosis& diagnosis, HoldersAt at);
std::string describeBriefly(const Diagnosis& diagnosis); ///< In about ten lines.

/// Sentences on the totals, the roles and the least capacity, as far as they are known.
std::vector<std::string> describeFigures(const MemoryHistory& history);

} // namespace astarscope
