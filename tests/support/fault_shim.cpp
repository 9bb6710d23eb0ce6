// Preloaded into a process, this spoils one of its writes, flushes, renames and removals.
//
// FAULT_FOLDER is where they count, and FAULT_AT which one it is, from 1. FAULT is what happens there:
//     fail    it fails, as on a disk that is full for a moment
//     full    it fails, and so does every later write
//     NUMBER  the process gets that signal
// A write that is spoilt gets half of its bytes through. The file FAULT_FOLDER.struck tells that the count
// was reached.

#include <dlfcn.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace {

namespace fs = std::filesystem;

enum class Verdict { Pass, Strike, Refuse };

std::string setting(const char* name)
{
    const char* const value = std::getenv(name);
    return value ? value : "";
}

fs::path pathOf(int descriptor)
{
    std::error_code ignored;
    return fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
}

Verdict judge(const fs::path& path, bool needsRoom)
{
    static int calls = 0;
    const std::string folder = setting("FAULT_FOLDER");
    if (folder.empty() || path.empty() || path.string().find(":[") != std::string::npos ||
        !fs::absolute(path).string().starts_with(folder + '/'))
        return Verdict::Pass;
    const int past = ++calls - std::stoi(setting("FAULT_AT"));
    if (past != 0)
        return past > 0 && needsRoom && setting("FAULT") == "full" ? Verdict::Refuse : Verdict::Pass;
    std::ofstream(folder + ".struck").flush();
    return Verdict::Strike;
}

bool fails(Verdict verdict)
{
    if (verdict == Verdict::Strike && setting("FAULT") != "fail" && setting("FAULT") != "full") {
        std::raise(std::stoi(setting("FAULT")));
        return false;
    }
    if (verdict != Verdict::Pass)
        errno = ENOSPC;
    return verdict != Verdict::Pass;
}

template <class Result, class... Arguments>
Result callReal(const char* name, Arguments... arguments)
{
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

} // namespace

// The system's headers declare these with parameter names that are reserved.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ssize_t write(int descriptor, const void* bytes, size_t count)
{
    const Verdict verdict = judge(pathOf(descriptor), true);
    if (verdict == Verdict::Refuse)
        return fails(verdict) ? -1 : 0;
    const auto written =
        callReal<ssize_t>("write", descriptor, bytes, verdict == Verdict::Strike ? count / 2 : count);
    return fails(verdict) ? -1 : written;
}

int fsync(int descriptor)
{
    return fails(judge(pathOf(descriptor), true))
               ? -1
               : 0; // No test cuts the power, so none need wait for the disk.
}

int rename(const char* from, const char* to) noexcept
{
    return fails(judge(to, false)) ? -1 : callReal<int>("rename", from, to);
}

int remove(const char* path) noexcept
{
    return fails(judge(path, false)) ? -1 : callReal<int>("remove", path);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
