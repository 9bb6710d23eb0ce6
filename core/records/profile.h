#pragma once

#include "core/base/enum_names.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What the Python package's tracer finds in a PyTorch program. All text in it is the user's.

namespace astarscope {

struct SourceLine {
    std::string file; ///< Empty for memory that is no one line's; `source` may then say whose it is.
    std::int32_t line = 0;
    std::string function;
    std::string source; ///< Empty if the file could not be read.
    std::string key;    ///< By which the machine that ran it finds the file: see SourceFiles.

    friend bool operator==(const SourceLine&, const SourceLine&) = default;
};

/// The tensors that one line has made, and that are still alive.
struct LineMemory {
    SourceLine place;
    std::int64_t atPeak = 0;
    std::int64_t kept = 0;       ///< At the end.
    std::int64_t keptLosses = 0; ///< With their graphs. Only runs that have no keepers count them.
    std::int64_t perStep = 0;
    std::vector<std::int64_t> byStep; ///< Step, bytes, step, bytes…; it runs straight between those.

    friend bool operator==(const LineMemory&, const LineMemory&) = default;
};

enum class Role : std::uint8_t {
    Parameters,
    Gradients,
    OptimiserState,
    SavedForBackward,
    Inputs,
    Temporaries
};

constexpr Names<6> enumNames(Role)
{
    return {"parameters", "gradients", "optimiser_state", "saved_for_backward", "inputs", "temporaries"};
}

struct RoleBytes {
    std::array<std::int64_t, enumCount<Role>> bytes{};

    std::int64_t& operator[](Role role) { return bytes[static_cast<std::size_t>(role)]; }
    std::int64_t operator[](Role role) const { return bytes[static_cast<std::size_t>(role)]; }

    friend bool operator==(const RoleBytes&, const RoleBytes&) = default;
};

enum class LeakCause : std::uint8_t {
    KeptGraph,
    RunningSum,
    CollectedOutputs,
    ValidationWithGrad,
    HiddenState,
    Hook,
    Cache,
    KeptException,
    ReferenceCycle,
    Unknown,
};

constexpr Names<10> enumNames(LeakCause)
{
    return {"kept_graph", "running_sum", "collected_outputs", "validation_with_grad", "hidden_state",
            "hook",       "cache",       "kept_exception",    "reference_cycle",      "unknown"};
}

/// Something that holds more and more tensors after their batches have ended.
struct Keeper {
    std::string path; ///< The names by which the program reaches it, like `trainer.history["loss"]`.
    LeakCause cause = LeakCause::Unknown;
    std::int64_t bytes = 0;
    SourceLine stored; ///< The line that adds to it.
    SourceLine toEdit;

    friend bool operator==(const Keeper&, const Keeper&) = default;
};

/// What ran in the place of a class with the name and signature of Neural A*'s search.
enum class SearchUsed : std::uint8_t { Own, Sparse, Compact };

constexpr Names<3> enumNames(SearchUsed)
{
    return {"own", "sparse", "compact"};
}

/// From replays of the allocations through the allocator.
struct Capacity {
    std::int64_t peakReserved = 0; ///< With no limit.
    std::int64_t least = 0;        ///< The smallest memory in which they all succeed.
    std::int64_t leastIfExpandable = 0;

    friend bool operator==(const Capacity&, const Capacity&) = default;
};

/// Memory by source line over one period of a PyTorch program: a batch, what follows an epoch's last batch,
/// or the way to an OOM, which is then taken as its peak. That of a run's end has no lines.
struct Profile {
    std::int32_t steps = 0;      ///< The turns, up to the peak, of the loop that kept growing; 0 if none did.
    bool isCheckpointed = false; ///< Whether that loop is.
    std::vector<LineMemory> lines;
    std::int64_t laterPeak =
        0; ///< Of the tensors, if the lines are those at a loop's end and this is higher.
    std::optional<RoleBytes> roles;
    std::vector<SourceLine> traceback; ///< Of an OOM or a failure, innermost last.

    // Each holds for the run so far.
    std::optional<std::vector<Keeper>> keepers; ///< Largest first.
    std::optional<SearchUsed> searchUsed;
    std::string
        searchDifference; ///< How the program's own search differs from the sparse engine, if it does.
    std::optional<Capacity> capacity;

    std::vector<Profile> otherDevices; ///< Beside the run's own.
    std::string device;                ///< Of such a one.

    std::int64_t total(std::int64_t LineMemory::*figure) const;
    std::int64_t peak() const;

    /// Throws InputError for figures that no program can have.
    void check() const;

    friend bool operator==(const Profile&, const Profile&) = default;
};

/// Whatever their function and their source, which one of two profiles may lack.
bool isSameLine(const SourceLine& a, const SourceLine& b);

std::string describe(const SourceLine& place); ///< "train.py:12"
std::string describe(Role role);               ///< "saved for backward"

} // namespace astarscope
