#pragma once

#include "core/base/errors.h"

#include <filesystem>
#include <string_view>

namespace astarscope {

class WriteError : public FileError {
public:
    WriteError(const std::filesystem::path& path, int errorNumber);

    int number; ///< As in errno. EWOULDBLOCK stands for another writer.
};

/// A file being written. It is a draft, NAME.part, until it replaces what was at its path.
///
/// It holds a lock, which the system drops when the process dies. So a second writer is refused, and the
/// draft of a dead one is taken over. Failures throw WriteError.
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    /// With links followed. Empty for a pipe or a device, which is written directly.
    const std::filesystem::path& target() const { return m_target; }
    int descriptor() const { return m_descriptor; }

    void write(std::string_view bytes);
    /// Returns once all that was written is on the disk.
    void sync();
    /// Moves the draft to its path, where it may go on growing.
    void publish();
    /// Syncs, publishes and closes it.
    void commit();

private:
    void openDraft();

    std::filesystem::path m_name; ///< As the user gave it.
    std::filesystem::path m_target;
    std::filesystem::path m_draft; ///< Empty once it is published.
    int m_descriptor = -1;
};

/// Whether a living OutputFile has published this file, and not yet closed it.
bool isBeingWritten(const std::filesystem::path& path);

/// Throws InputError if a file is at the path and has another extension, as after a slip of the hand.
void checkOnlyItsKindIsReplaced(const std::filesystem::path& path, std::string_view extension);

/// With any parents that it lacks.
void createFolder(const std::filesystem::path& path);

void writeFile(const std::filesystem::path& path, std::string_view content);

} // namespace astarscope
