#include "core/storage/output_file.h"

#include "core/base/text.h"
#include "core/settings/setting.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

bool isOpenAs(int descriptor, const fs::path& path)
{
    struct stat opened {};
    struct stat named {};
    return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/// Some network file systems have no locks, and there nobody is refused.
bool isLockedByAnother(int descriptor, int kind)
{
    return flock(descriptor, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

} // namespace

WriteError::WriteError(const fs::path& path, int errorNumber)
    : FileError(concat("cannot write ", path.string(), ": ",
                       errorNumber == EWOULDBLOCK ? "another job is writing it"
                                                  : std::generic_category().message(errorNumber))),
      number(errorNumber)
{
}

OutputFile::OutputFile(const fs::path& path) : m_name(path)
{
    if (path.empty())
        throw FileError("cannot write a file that has no name");
    struct stat existing {};
    const bool exists = stat(path.c_str(), &existing) == 0;
    // /dev/stdout is a regular file when the shell has sent it to one.
    if (const bool isOutput = isOpenAs(STDOUT_FILENO, path);
        isOutput || (exists && !S_ISREG(existing.st_mode))) {
        m_descriptor = isOutput ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_CLOEXEC);
        if (m_descriptor < 0)
            throw WriteError(m_name, errno);
        return;
    }
    if (exists && access(path.c_str(), W_OK) != 0)
        throw WriteError(m_name, errno);
    std::error_code error;
    m_target = exists ? fs::canonical(path, error) : fs::absolute(path, error);
    // A link whose file is not there yet stays a link. Linux follows no more than 40 either.
    std::error_code ignored;
    for (int links = 0; links < 40 && !error && fs::is_symlink(m_target, ignored); ++links)
        m_target = m_target.parent_path() / fs::read_symlink(m_target, error);
    if (error)
        throw WriteError(m_name, error.value());
    openDraft();
    if (exists)
        fchmod(m_descriptor, existing.st_mode & 0777);
}

OutputFile::~OutputFile()
{
    if (!m_draft.empty())
        unlink(m_draft.c_str());
    if (m_descriptor >= 0)
        close(m_descriptor);
}

void OutputFile::openDraft()
{
    m_draft = m_target.string() + ".part";
    m_descriptor = open(m_draft.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    if (m_descriptor < 0)
        throw WriteError(m_name, errno);
    // Another writer may have published this very file between the opening and the locking.
    const bool isOurs = !isLockedByAnother(m_descriptor, LOCK_EX) && isOpenAs(m_descriptor, m_draft);
    const int error = !isOurs || isBeingWritten(m_target) ? EWOULDBLOCK
                      : ftruncate(m_descriptor, 0) == 0   ? 0
                                                          : errno;
    if (error == 0)
        return;
    if (isOurs)
        unlink(m_draft.c_str());
    close(m_descriptor);
    throw WriteError(m_name, error);
}

void OutputFile::write(std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t written = ::write(m_descriptor, bytes.data(), bytes.size());
        if (written >= 0)
            bytes.remove_prefix(written);
        else if (errno != EINTR)
            throw WriteError(m_name, errno);
    }
}

void OutputFile::sync()
{
    // Some file systems report a full disk only now. Pipes and devices cannot be synced at all.
    if (fsync(m_descriptor) != 0 && errno != EINVAL && errno != EROFS)
        throw WriteError(m_name, errno);
}

void OutputFile::publish()
{
    if (!m_draft.empty() && rename(m_draft.c_str(), m_target.c_str()) != 0)
        throw WriteError(m_name, errno);
    m_draft.clear();
}

void OutputFile::commit()
{
    sync();
    publish();
    if (close(std::exchange(m_descriptor, -1)) != 0)
        throw WriteError(m_name, errno);
}

bool isBeingWritten(const fs::path& path)
{
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    const bool isLocked = isLockedByAnother(descriptor, LOCK_SH);
    close(descriptor);
    return isLocked;
}

void checkReplaceable(const fs::path& path, std::string_view kind, const std::function<bool()>& isOwn)
{
    std::error_code ignored;
    if (!is_regular_file(path, ignored) || is_empty(path, ignored) || isOpenAs(STDOUT_FILENO, path))
        return;
    try {
        if (isOwn())
            return;
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): what cannot be read is not known to be ours.
    }
    throw ForeignFile(concat(path.string(), " holds something other than ", kind,
                             ", and will not be replaced without ", optionName("force")));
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
