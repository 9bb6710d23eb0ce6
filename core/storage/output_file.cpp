#include "core/storage/output_file.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

fs::path unusedNameBeside(const fs::path& path, std::string_view suffix)
{
    std::error_code ignored;
    fs::path name = concat(path.string(), suffix);
    for (int number = 2; fs::exists(fs::symlink_status(name, ignored)); ++number)
        name = concat(path.string(), suffix, number);
    return name;
}

bool isStandardOutput(const struct stat& file)
{
    struct stat output {};
    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev && output.st_ino == file.st_ino;
}

} // namespace

OutputFile::OutputFile(const fs::path& path, Visibility visibility) : m_name(path), m_target(path)
{
    if (path.empty())
        throw FileError("cannot write a file that has no name");
    struct stat existing {};
    const bool exists = stat(path.c_str(), &existing) == 0;
    if (exists && isStandardOutput(existing)) {
        // As /dev/stdout can be, when the shell has sent that to a file.
        m_descriptor = dup(STDOUT_FILENO);
        return;
    }
    if (exists && !S_ISREG(existing.st_mode)) {
        // A pipe or a device has no content to protect, and must not be renamed.
        m_descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
        if (m_descriptor < 0)
            fail(errno);
        return;
    }
    if (exists) {
        if (access(path.c_str(), W_OK) != 0)
            fail(errno);
        std::error_code error;
        m_target = fs::canonical(path, error);
        if (error)
            fail(error.value());
    }
    create(visibility, exists);
    if (exists)
        fchmod(m_descriptor, existing.st_mode & 0777);
}

OutputFile::~OutputFile()
{
    rollBack();
}

void OutputFile::create(Visibility visibility, bool replaces)
{
    const bool grows = visibility == Visibility::WhileGrowing;
    if (grows && replaces) {
        const fs::path previous = unusedNameBeside(m_target, ".previous");
        if (rename(m_target.c_str(), previous.c_str()) != 0)
            fail(errno);
        m_previous = previous;
    }
    const fs::path path = grows ? m_target : unusedNameBeside(m_target, ".part");
    m_descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (grows ? O_TRUNC : O_EXCL), 0666);
    if (m_descriptor < 0) {
        const int error = errno;
        rollBack();
        fail(error);
    }
    if (!grows)
        m_draft = path;
}

void OutputFile::write(std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t written = ::write(m_descriptor, bytes.data(), bytes.size());
        if (written >= 0)
            bytes.remove_prefix(written);
        else if (errno != EINTR)
            fail(errno);
    }
}

void OutputFile::commit()
{
    // Some file systems report a full disk only now. Pipes and devices cannot be synced at all.
    if (fsync(m_descriptor) != 0 && errno != EINVAL && errno != EROFS)
        fail(errno);
    if (close(std::exchange(m_descriptor, -1)) != 0)
        fail(errno);
    if (!m_draft.empty() && rename(m_draft.c_str(), m_target.c_str()) != 0)
        fail(errno);
    if (!m_previous.empty())
        unlink(m_previous.c_str());
    m_draft.clear();
    m_previous.clear();
}

void OutputFile::rollBack() noexcept
{
    if (m_descriptor >= 0)
        close(std::exchange(m_descriptor, -1));
    if (!m_draft.empty())
        unlink(m_draft.c_str());
    if (!m_previous.empty())
        rename(m_previous.c_str(), m_target.c_str());
}

void OutputFile::fail(int error) const
{
    throw FileError(concat("cannot write ", m_name.string(), ": ", std::generic_category().message(error)));
}

void createFolder(const fs::path& path)
{
    std::error_code error;
    fs::create_directories(path, error);
    if (error)
        throw FileError(concat("cannot create the folder ", path.string(), ": ", error.message()));
}

void writeFile(const fs::path& path, std::string_view content)
{
    OutputFile file(path);
    file.write(content);
    file.commit();
}

} // namespace astarscope
