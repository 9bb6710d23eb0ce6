#pragma once

#include "core/records/run.h"

#include <filesystem>

namespace astarscope {

/// Writes a row for every step of every run, with exact bytes. docs/reference/command-line.md lists the
/// columns.
void writeStepsCsv(const std::filesystem::path& path, std::span<const Run* const> runs);

/// A row for every epoch of every training run.
void writeEpochsCsv(const std::filesystem::path& path, std::span<const Run* const> runs);

/// For runs that have lines(), a row wherever a line's bytes, or their slope, change.
void writeLinesCsv(const std::filesystem::path& path, std::span<const Run* const> runs);

} // namespace astarscope
