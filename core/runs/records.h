// Public API.
#pragma once

#include "core/maps/occupancy_map.h"
#include "core/memory/out_of_memory.h"
#include "core/search/search.h"

#include <functional>
#include <variant>

// What a job tells the world. The window, the command line and the run file all consume these, so a live
// run, a saved run and a run in another process look alike. docs/run-files.md has their written form.

namespace astarscope {

struct RunStart {
    std::string deviceId;
    std::string deviceName;
    MemoryKind memory = MemoryKind::Host;
    std::int64_t budget = 0;
    std::int64_t available = 0; ///< On the device when the run began.
};

/// Where the derivative by the history comes from.
enum class Loss : std::uint8_t {
    None,     ///< There is no backward pass.
    L1,       ///< The mean absolute difference from a shortest path.
    Upstream, ///< The caller gave it.
};

constexpr Names<3> enumNames(Loss)
{
    return {"none", "l1", "upstream"};
}

struct SearchStart {
    std::string mapName;
    OccupancyMap map;
    Endpoints endpoints;
    SearchOptions options; ///< A job sets saveForBackward from `loss`.
    Loss loss = Loss::None;
    std::vector<float> cost; ///< Empty for unit costs.
};

struct SearchSteps {
    std::int32_t first = 0; ///< How many steps came before these.
    Trace trace;
};

struct SearchEnd {
    SearchStatus status = SearchStatus::Running;
};

struct BackwardProgress {
    std::int32_t steps = 0;
};

/// What the device itself reports. Unlike every other memory figure, this one is polled.
struct DeviceSample {
    Stamp stamp;
    std::int64_t used = 0;
    std::int64_t total = 0;
};

struct OomEvent {
    OomReport report;
    std::string mapName;
    std::string message;
    std::string remedy;
    std::int32_t fittingSteps = 0; ///< The largest step limit that fits the budget; 0 if none does.
    std::int64_t sparseBudget = 0; ///< A budget in which the sparse engine runs this job.
};

enum class Outcome : std::uint8_t { Done, Cancelled, OutOfMemory, DeviceFailure };

constexpr Names<4> enumNames(Outcome)
{
    return {"done", "cancelled", "out_of_memory", "device_failure"};
}

struct RunEnd {
    Outcome outcome = Outcome::Done;
    std::string message; ///< Of a device failure.
    double seconds = 0;
};

using Record = std::variant<RunStart, SearchStart, SearchSteps, SearchEnd, BackwardProgress, MemoryChange,
                            DeviceSample, OomEvent, RunEnd>;

/// Takes a job's records in order, some at a time, on the job's thread.
using RecordSink = std::function<void(std::vector<Record>)>;

} // namespace astarscope
