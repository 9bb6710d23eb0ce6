#pragma once

#include "core/records/profile.h"
#include "core/records/records.h"

namespace astarscope {

struct Holder {
    SourceLine place; ///< Without a file if it is no line of code; `source` then says what it is.
    std::int64_t bytes = 0;
    std::int64_t bytesPerStep = 0;
};

/// What is left over after each of some epochs or batches.
struct Leftovers {
    struct Level {
        std::int32_t period = 0;
        std::int64_t amount = 0;
    };

    std::string unit; ///< "an epoch" or "a batch".
    std::vector<Level> levels;
    bool isExact = false;    ///< Otherwise a small rise may be noise.
    bool isOfLosses = false; ///< The amounts count losses that are kept, and not bytes.
    std::int64_t creep = 0;  ///< In each period, from the program's lists of numbers and the like.
    std::optional<SourceLine> grewMost;

    /// How much more is left in each period, if that rises steadily and by more than the noise.
    std::optional<std::int64_t> growth() const;
    /// Whether there are enough periods to say that nothing piles up, if there is no growth().
    bool isConclusive() const;
};

/// One device's memory over a run. Our own runs, traced programs and snapshots all fill it, each with what it
/// knows, and it is all that the verdicts read.
struct MemoryHistory {
    enum class Loop : std::uint8_t { Unknown, Checkpointed, DenseEngine };

    /// The OOM, or else the highest point of which the holders are known.
    struct Peak {
        std::vector<Holder> holders; ///< Largest first.
        std::optional<RoleBytes> roles;
        std::int64_t otherBytes = 0; ///< What the device counted beside the holders.
        std::int32_t steps = 0;      ///< Of a loop that kept more at each step on the way there; otherwise 0.
        Loop loop = Loop::Unknown;

        std::int64_t bytes() const;
        std::int64_t bytesPerStep() const;
        const Holder* largestLine() const; ///< Null if no holder is a line of code.
    };

    /// One that ended the run or split its batches. Those that the program got over are of no account.
    struct Oom {
        std::string account; ///< "It ran out in epoch 2, at step 61, in loop.py:7."
        std::string cause;   ///< "the activations of large maps or batches", if the job knew.
        std::string remedy;  ///< The job's own.
        std::vector<SourceLine> traceback;
        bool isFragmentation = false; ///< With expandable segments, the request would have been met.
    };

    struct Failure {
        std::string message;
        std::vector<SourceLine> traceback;
    };

    RunStart device;
    std::int64_t peakAllocated = 0;
    std::int64_t peakReserved = 0;
    std::int64_t allocated = 0; ///< At the end, as are the next two.
    std::int64_t reserved = 0;
    std::vector<Holder> holdersAtEnd;
    Peak peak;
    std::vector<Leftovers> leftovers;
    bool isWholeJob = false;                    ///< A lone search, which has no later batches to judge.
    std::optional<std::vector<Keeper>> keepers; ///< If they were looked for, they outrank the leftovers.
    std::optional<SearchUsed> searchUsed;
    std::string searchDifference;
    std::optional<Capacity> capacity;
    std::optional<Oom> oom;
    std::optional<Failure> failure;
    std::string caveat; ///< A sentence on what the recording lacks.
};

/// Drops those that hold nothing.
std::vector<Holder> largestFirst(std::vector<Holder> holders);

} // namespace astarscope
