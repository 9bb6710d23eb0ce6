#pragma once

#include "core/base/errors.h"

#include <filesystem>
#include <string>

namespace astarscope {

/// A regular file open for reading. Failures throw FileError, with its path and the system's reason.
class InputFile {
public:
    explicit InputFile(std::filesystem::path path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    std::uint64_t size() const;

    /// Whether another file has taken its path.
    bool wasReplaced() const;

    /// Appends up to `bytes` more of the file to `text`, and returns how many there were.
    std::size_t readInto(std::string& text, std::size_t bytes);

private:
    std::filesystem::path m_path;
    int m_descriptor;
};

/// Refuses a file of more than `mostBytes` without reading it.
std::string readFile(const std::filesystem::path& path, std::uint64_t mostBytes);

/// No more than the first `bytes` of it.
std::string readFileStart(const std::filesystem::path& path, std::size_t bytes);

/// Whether a regular file is there, or a link to one.
bool isFile(const std::filesystem::path& path);

/// In lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

/// A path that another file states, whose folders may be separated as on Windows.
std::filesystem::path portablePath(std::string text);

/// Runs `parse`, and puts the file's path in front of the message of any InputError.
template <class Parse>
auto namingFile(const std::filesystem::path& path, Parse parse)
{
    try {
        return parse();
    } catch (const InputError& error) {
        throw InputError(path.string() + ": " + error.what());
    }
}

} // namespace astarscope
