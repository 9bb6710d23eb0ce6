#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

// A run file as lines of text. Keeping one safe takes only a few of its keys.

namespace astarscope {

/// What a line says of its place in a run. What it lacks, or has only after some damage, is empty or 0.
struct RecordHead {
    std::string type;
    std::string format;
    std::string outcome;
    std::int64_t epoch = 0;
    std::int64_t batch = 0;
    std::int64_t budget = 0;
    double seconds = 0;
};

RecordHead headOf(std::string_view line);

/// Passes each line without its end, and none if there is no such file. Throws FileError.
void forEachLine(const std::filesystem::path& path, const std::function<void(std::string_view)>& visit);

/// Whether a file starts as a run does, whatever its name.
bool startsAsRun(const std::filesystem::path& path);

/// How far a run has come.
struct RunProgress {
    bool isTraining = false;
    bool hasBegun = false; ///< It holds more than its start and its end.
    bool isWhole = false;  ///< It is done, or is a search that ran out of memory.
    std::int64_t lastEpoch = 0;
    double firstEpochSeconds = 0; ///< These tell a copy of a run from another run.

    void add(const RecordHead& head);
};

RunProgress progressOf(const std::filesystem::path& path);

/// Where a training goes on.
struct Resumption {
    std::int64_t afterEpoch = 0;
    std::int64_t afterBatch = 0; ///< Of the epoch that follows.
};

/// Passes on what a training's file holds up to that epoch, with no more than one search in memory. A damaged
/// line is left out, along with the search that it is part of. Returns the number of the first such line.
std::optional<std::int64_t> copyHistory(const std::filesystem::path& path, const Resumption& resumption,
                                        const std::function<void(std::string_view)>& write);

} // namespace astarscope
