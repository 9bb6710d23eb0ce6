#pragma once

#include <cuda_runtime.h>

#include <optional>
#include <string>

// How tests steer the stand-in for the CUDA runtime. docs/reference/gpus.md says what it catches and what it
// cannot.

namespace standin {

struct Profile {
    std::string name = "Stand-in";
    int driverVersion = 13'000; ///< 0 for none.
    int gpus = 1;
    int computeCapability = 86;
    int multiprocessors = 1;
    int registersPerBlock = 65'536;
    std::size_t memoryBytes = std::size_t{1} << 30;
    bool isIntegrated = false;
    bool hasKernelImage = true;
    bool hasCublas = true;
    bool cublasStarts = true;
    bool hasRoomForCublas = true;

    /// What every kernel claims to need.
    int registersPerThread = 64;

    /// Launches of larger blocks fail, although the kernels' attributes do not say so.
    std::optional<int> hiddenThreadLimit;

    /// The watchdog's limit, counted in the times that one block's threads meet. Unset for no watchdog.
    std::optional<std::int64_t> watchdogMeetings;
};

/// The Jetson TX2's limits, and kernels as hungry as a thread can be.
Profile jetsonTx2();

/// As a restart of the process would: frees all memory, and forgets errors.
void reset(const Profile& profile = {});

/// Makes a later launch fail, after `launchesBefore` others.
void failLaunch(cudaError_t error, int launchesBefore = 0);

struct Activity {
    std::int64_t launches = 0;
    std::int64_t synchronisations = 0;
    std::int64_t matrixProducts = 0;
    unsigned largestBlock = 0;
    std::size_t allocatedBytes = 0;
    std::string report; ///< What a kernel did wrong, if one did.
};

/// Since the last reset.
Activity activity();

} // namespace standin
