#pragma once

#include "core/base/errors.h"

#include <filesystem>
#include <functional>
#include <string_view>

namespace astarscope {

class WriteError : public FileError {
public:
    WriteError(const std::filesystem::path& path, int errorNumber);

    int number; ///< As in errno. EWOULDBLOCK stands for another writer.
};

/// A file is in the way that the writer could not have written itself.
class ForeignFile : public InputError {
public:
    using InputError::InputError;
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

/// Throws ForeignFile unless the path is free, or holds an empty file, or one that `isOwn` knows by its
/// content. `kind` is what such a file would hold, such as "a figure".
void checkReplaceable(const std::filesystem::path& path, std::string_view kind,
                      const std::function<bool()>& isOwn);

/// With any parents that it lacks.
void createFolder(const std::filesystem::path& path);

void writeFile(const std::filesystem::path& path, std::string_view content);

} // namespace astarscope
