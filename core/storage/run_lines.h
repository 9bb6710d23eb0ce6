#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

// A run file as lines of text. Keeping one safe takes only a few of its keys, and so needs no JSON library.

namespace astarscope {

/// The number or word that follows a key in a record, without quotes. Empty if there is none.
std::string_view fieldIn(std::string_view line, std::string_view key);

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
    std::string firstEpochSeconds; ///< These tell a copy of a run from another run.

    void add(std::string_view line);
};

RunProgress progressOf(const std::filesystem::path& path);

/// Where a training goes on.
struct Resumption {
    std::int64_t afterEpoch = 0;
    /// Whether a reader would take this record. It is asked about those that are carried over, in order.
    std::function<bool(std::string_view line)> isSound;
};

/// Passes on what a training's file holds up to that epoch, with no more than one search in memory. A damaged
/// line is left out, along with the search that it is part of. Returns the number of the first such line.
std::optional<std::int64_t> copyHistory(const std::filesystem::path& path, const Resumption& resumption,
                                        const std::function<void(std::string_view)>& write);

} // namespace astarscope
