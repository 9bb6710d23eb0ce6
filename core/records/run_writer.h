#pragma once

#include "core/records/records.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <span>

namespace astarscope {

class RunFile;

/// Writes a run file as its job goes. A run that was at the path is kept until this one has taken its place,
/// by the rules in docs/reference/run-files.md. Throws InputError if another kind of file is there, and
/// FileError.
class RunWriter {
public:
    /// For a training that goes on, the first records are followed by all that the file held up to
    /// `afterEpoch`. With `force`, any kind of file is replaced.
    explicit RunWriter(const std::filesystem::path& path, std::int32_t afterEpoch = 0, bool force = false);
    RunWriter(const RunWriter&) = delete;
    RunWriter& operator=(const RunWriter&) = delete;
    ~RunWriter();

    /// Other processes can read the records as soon as this returns.
    void append(std::span<const Record> records);
    /// Returns once the records would outlast a power cut.
    void sync();

    /// Says so if a damaged record was left out of those that were carried over.
    std::optional<std::string> warning() const;

private:
    std::unique_ptr<RunFile> m_file;
};

} // namespace astarscope
