#pragma once

#include "core/records/run.h"

#include <filesystem>
#include <memory>

namespace astarscope {

/// Reads a run file, which may still be growing. Errors name the file and the line.
class RunReader {
public:
    explicit RunReader(const std::filesystem::path& path);
    RunReader(const RunReader&) = delete;
    RunReader& operator=(const RunReader&) = delete;
    ~RunReader();

    /// Passes on the next whole records, and says whether the file may hold more already. An unfinished last
    /// line waits for a later call, so a file cut off by a crash is read up to its last whole record.
    bool readSome(const std::function<void(Record)>& take);

    /// Whether another file has taken its path, as when the job is run again.
    bool wasReplaced() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

/// All that the file holds now.
Run readRun(const std::filesystem::path& path);

/// Whether a file is meant as a run, going by its name or else its first bytes.
bool looksLikeRunFile(const std::filesystem::path& path);

} // namespace astarscope
