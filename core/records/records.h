#pragma once

#include "core/maps/occupancy_map.h"
#include "core/memory/out_of_memory.h"
#include "core/search/search.h"

#include <functional>
#include <map>
#include <memory>
#include <variant>

// What a job tells the world. The window, the command line and the run file all consume these, so a live
// run, a saved run and a run in another process look alike. docs/reference/run-files.md has their written
// form.

namespace astarscope {

struct Profile; // Memory by source line, if a PyTorch program was traced: see profile.h.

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
    std::vector<float> cost; ///< Empty for unit costs. A job then takes the terrain's, if the map has any.
    std::int64_t encoderBytes = 0; ///< What the job's encoder must reserve to find the costs, if it has one.
    std::vector<float> heuristic;  ///< Empty for the usual one.
    /// If a guide made the heuristic: a cell of each coarse node that it settled, in order; where in that
    /// list the node's parent is, or -1; and the factor by which the heuristic exceeds its estimates.
    std::vector<std::int32_t> coarseCells;
    std::vector<std::int32_t> coarseParents;
    std::optional<double> guideWeight;
    std::vector<std::int32_t> demonstration; ///< The cells of a path to imitate, in rising order, or none.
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

struct SearchGradient {
    std::vector<float> byCost; ///< The loss's derivative by each cell's cost.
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
    std::int32_t splitInto = 0;    ///< The chunk size with which training went on; 0 if the job ended here.
    std::shared_ptr<const Profile> profile;
};

struct TrainingStart {
    std::string data;
    std::int64_t maps = 0;
    Engine engine = Engine::Sparse;
    std::string recipe;
    std::int32_t epochs = 0;
    std::map<std::string, std::string> settings; ///< By their flags' names. Empty for another program's loop.
    std::string searchDevice; ///< Where the searches run. Only the run's own device counts in its memory.
    std::string searchReason; ///< Why they do, if a trial chose that.
    bool isTraced = false;    ///< Whether some of its records will have a profile.
};

/// One step of the optimiser. The bytes are the allocator's.
struct BatchEnd {
    std::int32_t epoch = 0; ///< From 1, as is `batch`.
    std::int32_t batch = 0;
    std::int32_t batches = 0; ///< In the epoch; 0 if that is not known.
    std::optional<double> loss;
    std::int64_t peakAllocated = 0;
    std::int64_t allocated = 0; ///< At its end, as is `reserved`.
    std::int64_t reserved = 0;
    std::shared_ptr<const Profile> profile;
};

/// The scores are on the validation maps; the bytes are the allocator's, over training and validation.
/// Another program's training loop may leave out any loss or score.
struct EpochEnd {
    std::int32_t epoch = 0; ///< From 1.
    std::optional<double> loss;
    std::optional<double> validationLoss;
    std::optional<double> opt;
    std::optional<double> exp;
    std::optional<double> hmean;
    double seconds = 0; ///< Without validation.
    std::int64_t peakAllocated = 0;
    std::int64_t allocated = 0; ///< At its end, as are the next two.
    std::int64_t reserved = 0;
    OwnerBytes byOwner;
    std::int64_t budget = 0; ///< Of an epoch from before a resumption. A Run fills in the others.
    std::shared_ptr<const Profile> profile; ///< Of what followed its last batch.
    std::optional<double> costRatio;        ///< On pictures, as is `chamfer`.
    std::optional<double> chamfer;
};

enum class KeptSearchReason : std::uint8_t {
    Hardest,     ///< It took the most steps of its epoch.
    OutOfMemory, ///< It was the longest of a chunk that did not fit.
};

constexpr Names<2> enumNames(KeptSearchReason)
{
    return {"hardest", "oom"};
}

/// Training keeps the steps of only a few searches. The records from here to a KeptSearchEnd are those that
/// a job for that one search would have, but with the memory of the whole chunk that it ran in.
struct KeptSearchStart {
    std::int32_t epoch = 0;
    std::int32_t batch = 0;
    KeptSearchReason reason = KeptSearchReason::Hardest;
    std::int32_t maps = 1;   ///< In the chunk.
    std::int64_t budget = 0; ///< Of a search from before a resumption; otherwise 0.
};

struct KeptSearchEnd {};

enum class Outcome : std::uint8_t { Done, Cancelled, OutOfMemory, DeviceFailure, Failed };

constexpr Names<5> enumNames(Outcome)
{
    return {"done", "cancelled", "out_of_memory", "device_failure", "failed"};
}

struct RunEnd {
    Outcome outcome = Outcome::Done;
    std::string message; ///< Of a failure.
    double seconds = 0;
    std::shared_ptr<const Profile> profile; ///< What was found about the whole of a traced run.
};

using Record = std::variant<RunStart, SearchStart, SearchSteps, SearchEnd, BackwardProgress, MemoryChange,
                            DeviceSample, OomEvent, RunEnd, TrainingStart, EpochEnd, BatchEnd,
                            KeptSearchStart, KeptSearchEnd, SearchGradient>;

/// Takes a job's records in order, some at a time, on the job's thread.
using RecordSink = std::function<void(std::vector<Record>)>;

} // namespace astarscope
