#pragma once

#include "core/records/run_lines.h"
#include "core/storage/output_file.h"

#include <exception>
#include <vector>

namespace astarscope {

/// A run file that grows at its path, for the program and the Python package alike.
///
/// Whichever write fails, and whenever the process dies, the earlier run and every finished epoch are still
/// on the disk: at the path, or beside it as NAME.previous. docs/reference/run-files.md has the rules.
class RunFile {
public:
    /// Changes nothing at the path yet. Throws WriteError, and without `force` InputError if a file is there
    /// that is no run.
    explicit RunFile(const std::filesystem::path& path, Resumption resumption = {}, bool force = false);
    RunFile(const RunFile&) = delete;
    RunFile& operator=(const RunFile&) = delete;
    ~RunFile();

    /// Takes whole lines, and writes the home directory in them as "~". A resumed run's history follows those
    /// of the first call, and an "end" record closes the file. After one failure, every call throws it again.
    void append(std::string_view lines);
    void sync();

    /// What was left out of the history, for the user.
    const std::optional<std::string>& warning() const { return m_warning; }
    int descriptor() const { return m_file.descriptor(); }

private:
    void takeOverPath();
    bool carryOverHistory(const RunProgress& earlier);
    void setAside(const RunProgress& earlier);
    void finish();
    std::vector<std::filesystem::path> filesSetAside() const;

    OutputFile m_file;
    Resumption m_resumption;
    RunProgress m_progress; ///< Without the history.
    bool m_hasTakenOver = false;
    std::filesystem::path m_toPutBack; ///< Returns to the path unless this run comes to something.
    std::exception_ptr m_failure;
    std::optional<std::string> m_warning;
};

} // namespace astarscope
