// Preloaded into the trials of `fit`, so that a script cannot change or remove a file that was there before.
//
// Writing to such a file goes to a copy, and removing or replacing it only seems to succeed. New files are
// real, and each gets a link named new-DEVICE-INODE in the folder $ASTARSCOPE_GUARD, by which it is removed
// afterwards. This uses only the C library, since loading the C++ one would settle which the script gets.

#undef _FORTIFY_SOURCE // It defines some of these functions inline.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

using Path = std::array<char, PATH_MAX>;

template <class Function>
Function* real(const char* name)
{
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

int realOpen(int folder, const char* path, int flags, mode_t mode)
{
    return real<int(int, const char*, int, ...)>("openat64")(folder, path, flags, mode);
}

int realUnlink(int folder, const char* path, int flags)
{
    return real<int(int, const char*, int)>("unlinkat")(folder, path, flags);
}

Path noteOn(const struct stat& file, const char* kind)
{
    Path path{};
    const char* const folder = std::getenv("ASTARSCOPE_GUARD");
    std::snprintf(path.data(), path.size(), "%s/%s-%lu-%lu", folder ? folder : "/nonexistent", kind,
                  file.st_dev, file.st_ino);
    return path;
}

bool hasNote(const struct stat& file, const char* kind)
{
    struct stat note {};
    return lstat(noteOn(file, kind).data(), &note) == 0;
}

void setNote(const struct stat& file, const char* kind, const char* text)
{
    realUnlink(AT_FDCWD, noteOn(file, kind).data(), 0);
    if (text)
        static_cast<void>(real<int(const char*, const char*)>("symlink")(text, noteOn(file, kind).data()));
}

/// Pipes, devices and the kernel's own files are nobody's data.
bool isProtected(int folder, const char* path, int following, struct stat& file)
{
    const bool isSystems = std::strncmp(path, "/dev/", 5) == 0 || std::strncmp(path, "/proc/", 6) == 0;
    return !isSystems && fstatat(folder, path, &file, following) == 0 &&
           (S_ISREG(file.st_mode) || S_ISDIR(file.st_mode) || S_ISLNK(file.st_mode)) && !hasNote(file, "new");
}

void noteAsNew(int folder, const char* path, int following = O_NOFOLLOW)
{
    const int descriptor = realOpen(folder, path, O_PATH | following, 0);
    Path link{};
    Path whole{};
    std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", descriptor);
    if (struct stat file{};
        fstat(descriptor, &file) == 0 && readlink(link.data(), whole.data(), whole.size() - 1) > 0)
        setNote(file, "new", whole.data());
    close(descriptor);
}

/// Leaves the path of a protected file's copy, which has its content if that is wanted.
Path copyOf(int folder, const char* path, const struct stat& file, bool withContent)
{
    const Path copy = noteOn(file, "copy");
    const int target = realOpen(AT_FDCWD, copy.data(), O_WRONLY | O_CREAT | O_EXCL, S_IRWXU);
    const int source = target >= 0 && withContent ? realOpen(folder, path, O_RDONLY, 0) : -1;
    while (source >= 0 && sendfile(target, source, nullptr, INT_MAX) > 0) {
    }
    close(source);
    close(target);
    return copy;
}

int guardedOpen(int folder, const char* path, int flags, mode_t mode)
{
    struct stat file {};
    if ((flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) == 0)
        return realOpen(folder, path, flags, mode);
    if (isProtected(folder, path, 0, file) && S_ISREG(file.st_mode) &&
        ((flags & O_EXCL) == 0 || hasNote(file, "gone")))
        return realOpen(AT_FDCWD, copyOf(folder, path, file, (flags & O_TRUNC) == 0).data(), flags & ~O_EXCL,
                        mode);
    const bool isNew = fstatat(folder, path, &file, 0) != 0;
    const int descriptor = realOpen(folder, path, flags, mode);
    if (descriptor >= 0 && isNew)
        noteAsNew(folder, path, 0);
    return descriptor;
}

FILE* guardedFopen(const char* path, const char* mode)
{
    auto* const open = real<FILE*(const char*, const char*)>("fopen64");
    struct stat file {};
    if (std::strpbrk(mode, "wa+") == nullptr)
        return open(path, mode);
    if (isProtected(AT_FDCWD, path, 0, file))
        return open(S_ISREG(file.st_mode) ? copyOf(AT_FDCWD, path, file, mode[0] != 'w').data() : path, mode);
    const bool isNew = stat(path, &file) != 0;
    FILE* const stream = open(path, mode);
    if (stream && isNew)
        noteAsNew(AT_FDCWD, path, 0);
    return stream;
}

int guardedUnlink(int folder, const char* path, int flags)
{
    struct stat file {};
    if (isProtected(folder, path, AT_SYMLINK_NOFOLLOW, file)) {
        setNote(file, "gone", path);
        return 0;
    }
    const int result = realUnlink(folder, path, flags);
    if (result == 0 && (file.st_nlink == 1 || S_ISDIR(file.st_mode)))
        setNote(file, "new", nullptr); // Another program's file may get its inode.
    return result;
}

int guardedRename(int fromFolder, const char* from, int toFolder, const char* to)
{
    struct stat file {};
    if (isProtected(fromFolder, from, AT_SYMLINK_NOFOLLOW, file))
        return guardedUnlink(fromFolder, from, 0);
    if (isProtected(toFolder, to, AT_SYMLINK_NOFOLLOW, file))
        return 0;
    const int result =
        real<int(int, const char*, int, const char*)>("renameat")(fromFolder, from, toFolder, to);
    if (result == 0)
        noteAsNew(toFolder, to);
    return result;
}

int guardedMkdir(int folder, const char* path, mode_t mode)
{
    if (struct stat file{}; isProtected(folder, path, 0, file) && hasNote(file, "gone"))
        return 0;
    const int result = real<int(int, const char*, mode_t)>("mkdirat")(folder, path, mode);
    if (result == 0)
        noteAsNew(folder, path);
    return result;
}

int guardedTruncate(const char* path, off_t length)
{
    struct stat file {};
    return isProtected(AT_FDCWD, path, 0, file) ? 0
                                                : real<int(const char*, off_t)>("truncate64")(path, length);
}

int guardedSymlink(const char* target, const char* path)
{
    if (struct stat file{}; isProtected(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, file) && hasNote(file, "gone"))
        return 0;
    const int result = real<int(const char*, const char*)>("symlink")(target, path);
    if (result == 0)
        noteAsNew(AT_FDCWD, path);
    return result;
}

} // namespace

// Each takes the place of the C library's function by its symbol alone, so it need not match that one's
// declaration. The mode of an `open` is in the same register whether or not the function is variadic.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define REPLACE(Result, name, parameters, call)                                                              \
    extern "C" Result replace_##name parameters __asm__(#name);                                              \
    extern "C" Result replace_##name parameters                                                              \
    {                                                                                                        \
        return call;                                                                                         \
    }

using Text = const char*;

// clang-format off
REPLACE(int, open, (Text path, int flags, mode_t mode), guardedOpen(AT_FDCWD, path, flags, mode))
REPLACE(int, open64, (Text path, int flags, mode_t mode), guardedOpen(AT_FDCWD, path, flags, mode))
REPLACE(int, __open_2, (Text path, int flags), guardedOpen(AT_FDCWD, path, flags, 0))
REPLACE(int, __open64_2, (Text path, int flags), guardedOpen(AT_FDCWD, path, flags, 0))
REPLACE(int, openat, (int folder, Text path, int flags, mode_t mode), guardedOpen(folder, path, flags, mode))
REPLACE(int, openat64, (int folder, Text path, int flags, mode_t mode), guardedOpen(folder, path, flags, mode))
REPLACE(int, creat, (Text path, mode_t mode), guardedOpen(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode))
REPLACE(int, creat64, (Text path, mode_t mode), guardedOpen(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode))
REPLACE(FILE*, fopen, (Text path, Text mode), guardedFopen(path, mode))
REPLACE(FILE*, fopen64, (Text path, Text mode), guardedFopen(path, mode))
REPLACE(int, unlink, (Text path), guardedUnlink(AT_FDCWD, path, 0))
REPLACE(int, unlinkat, (int folder, Text path, int flags), guardedUnlink(folder, path, flags))
REPLACE(int, rmdir, (Text path), guardedUnlink(AT_FDCWD, path, AT_REMOVEDIR))
REPLACE(int, remove, (Text path), guardedUnlink(AT_FDCWD, path, 0) == 0 ? 0 : guardedUnlink(AT_FDCWD, path, AT_REMOVEDIR))
REPLACE(int, rename, (Text from, Text to), guardedRename(AT_FDCWD, from, AT_FDCWD, to))
REPLACE(int, renameat, (int fromFolder, Text from, int toFolder, Text to), guardedRename(fromFolder, from, toFolder, to))
REPLACE(int, renameat2, (int fromFolder, Text from, int toFolder, Text to), guardedRename(fromFolder, from, toFolder, to))
REPLACE(int, mkdir, (Text path, mode_t mode), guardedMkdir(AT_FDCWD, path, mode))
REPLACE(int, mkdirat, (int folder, Text path, mode_t mode), guardedMkdir(folder, path, mode))
REPLACE(int, truncate, (Text path, off_t length), guardedTruncate(path, length))
REPLACE(int, truncate64, (Text path, off_t length), guardedTruncate(path, length))
REPLACE(int, symlink, (Text target, Text path), guardedSymlink(target, path))
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
