#pragma once

#include "app/cli/command.h"
#include "core/device/devices.h"
#include "core/formats/dataset_file.h"
#include "core/memory/caching_allocator.h"

#include <stop_token>

// Steps that several commands share. Each prints its own warnings.

namespace astarscope::app {

struct DeviceArguments {
    std::string name = "auto";
    std::optional<std::string> budget;
    SearchPlace searchOn = SearchPlace::Auto;

    void declare(Options& options);
    void declareForBatches(Options& options); ///< With `--search-on`.
};

/// The device that the arguments ask for, with an allocator under their budget.
struct OpenDevice : ChosenDevice {
    explicit OpenDevice(const DeviceArguments& arguments);

    CachingAllocator allocator;
};

/// The positional argument, and the options for reading it.
void declareMap(Options& options, std::string& path, MapOptions& reading);
void declareData(Options& options, std::string& path, MapOptions& reading,
                 const std::string& help = "A folder of maps, a NumPy stack, or a planning-datasets .npz");

/// Prints the first few, each after `file` unless that is empty, and counts the rest.
void warn(const std::vector<std::string>& warnings, const std::string& file = {});

/// ", searching on cpu (a trial batch …)", or nothing if that is the device itself and no trial was made.
std::string describeSearching(const ChosenDevice& chosen, const std::string& searchDevice,
                              const std::string& reason);

/// Prints what was doubtful in it, and what was skipped.
void warnOf(const Dataset& data);

/// From now on Ctrl-C, SIGTERM and SIGHUP ask for a stop through this token, so that files are closed
/// properly. A second Ctrl-C ends the process.
std::stop_token stopOnInterrupt();

} // namespace astarscope::app
