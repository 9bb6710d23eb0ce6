#pragma once

#include "app/commands.h"
#include "core/device/devices.h"
#include "core/jobs/training_job.h"

// Steps that several commands share. Each prints its own warnings.

namespace astarscope::app {

std::int64_t budgetOf(const DeviceArguments& arguments, Device& device);

/// Prints the first few, each after `file` unless that is empty, and counts the rest.
void warn(const std::vector<std::string>& warnings, const std::string& file = {});

/// ", searching on cpu (a trial batch …)", or nothing if that is the device itself and no trial was made.
std::string describeSearching(const ChosenDevice& chosen, const std::string& searchDevice,
                              const std::string& reason);

Dataset loadDataset(const std::string& path, Moves moves, const MapOptions& options);

/// For searches with these moves.
std::shared_ptr<const Model> loadModel(const std::string& path, Moves moves);

/// With a model that takes pictures, files are read as such.
MapOptions suiting(const Model* model, MapOptions options);

/// Reads the job's data into `data`, which must outlive it.
TrainingJob loadTrainingJob(const TrainArguments& arguments, Dataset& data);

} // namespace astarscope::app
