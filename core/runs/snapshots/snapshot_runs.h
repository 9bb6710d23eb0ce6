#pragma once

#include "core/runs/run.h"
#include "core/runs/snapshots/snapshot.h"

#include <filesystem>

namespace astarscope {

/// Whether a file is meant as a snapshot, going by its name or else its first byte.
bool looksLikeSnapshot(const std::filesystem::path& path);

/// A run along its events, in the bytes that were requested.
Run runOf(Snapshot snapshot);

/// A snapshot's run for each device, or a run file's one. Errors name the file.
std::vector<Run> readRunsOrSnapshot(const std::filesystem::path& path);

/// Null for any other run.
const Snapshot* snapshotOf(const Run& run);

} // namespace astarscope
