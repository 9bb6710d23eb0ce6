#pragma once

#include "core/profiler/sources/snapshot/snapshot.h"
#include "core/records/run_reader.h"

#include <filesystem>

namespace astarscope {

/// Whether a file is meant as a snapshot, going by its name or else its first byte.
bool looksLikeSnapshot(const std::filesystem::path& path);

/// A run along its events, in the bytes that were requested.
Run runOf(Snapshot snapshot);

/// A run for each device of a snapshot or a run file. Errors name the file.
std::vector<Run> readRunsOrSnapshot(const std::filesystem::path& path);

/// Null for any other run.
const Snapshot* snapshotOf(const Run& run);

} // namespace astarscope
