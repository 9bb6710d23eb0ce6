#include "core/storage/input_file.h"

#include "core/base/text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace astarscope {
namespace {

[[noreturn]] void failToRead(const std::filesystem::path& path, const std::string& reason)
{
    throw FileError(concat("cannot read ", path.string(), ": ", reason));
}

} // namespace

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
InputFile::InputFile(std::filesystem::path path)
    : m_path(std::move(path)), m_descriptor(open(m_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
{
    if (m_descriptor < 0)
        failToRead(m_path, std::generic_category().message(errno));
    struct stat status {};
    if (fstat(m_descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(m_descriptor);
        failToRead(m_path, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
    }
}

InputFile::~InputFile()
{
    close(m_descriptor);
}

std::uint64_t InputFile::size() const
{
    struct stat status {};
    if (fstat(m_descriptor, &status) != 0)
        failToRead(m_path, std::generic_category().message(errno));
    return status.st_size;
}

bool InputFile::wasReplaced() const
{
    struct stat opened {};
    struct stat current {};
    return fstat(m_descriptor, &opened) == 0 && stat(m_path.c_str(), &current) == 0 &&
           opened.st_ino != current.st_ino;
}

std::size_t InputFile::readInto(std::string& text, std::size_t bytes)
{
    const std::size_t start = text.size();
    text.resize(start + bytes);
    std::size_t done = 0;
    while (done < bytes) {
        const ssize_t count = read(m_descriptor, text.data() + start + done, bytes - done);
        if (count == 0)
            break;
        if (count > 0)
            done += count;
        else if (errno != EINTR)
            failToRead(m_path, std::generic_category().message(errno));
    }
    text.resize(start + done);
    return done;
}

std::string readFile(const std::filesystem::path& path, std::uint64_t mostBytes)
{
    InputFile file(path);
    const std::uint64_t size = file.size();
    if (size > mostBytes) {
        failToRead(path, concat("its ", formatBytes(static_cast<std::int64_t>(size)),
                                " is past the limit of ", formatBytes(static_cast<std::int64_t>(mostBytes))));
    }
    std::string content;
    file.readInto(content, size);
    return content;
}

std::string readFileStart(const std::filesystem::path& path, std::size_t bytes)
{
    std::string start;
    InputFile(path).readInto(start, bytes);
    return start;
}

bool isFile(const std::filesystem::path& path)
{
    std::error_code ignored;
    return is_regular_file(path, ignored);
}

std::string extensionOf(const std::filesystem::path& path)
{
    return lowerCase(path.extension().string());
}

std::filesystem::path portablePath(std::string text)
{
    std::ranges::replace(text, '\\', '/');
    return text;
}

} // namespace astarscope
