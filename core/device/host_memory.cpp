#include "core/device/host_memory.h"

#include "core/base/text.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t hugePageBytes = std::size_t{2} << 20;

/// The number after `label` in a file of "label number" lines; an empty label reads the first line.
std::optional<std::int64_t> readNumber(const fs::path& path, std::string_view label = {})
{
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(label)) {
            const std::string_view rest = trimmed(std::string_view(line).substr(label.size()));
            return parseInteger(rest.substr(0, rest.find(' ')));
        }
    }
    return std::nullopt;
}

struct CgroupLayout {
    std::string_view marker; ///< Precedes the group's path in /proc/self/cgroup.
    std::string_view mount;
    std::string_view limitFile;
    std::string_view usageFile;
    std::string_view reclaimableLabel;
};

constexpr std::array cgroupLayouts{
    CgroupLayout{"0::/", "sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "},
    CgroupLayout{":memory:/", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                 "total_inactive_file "},
};

/// Any ancestor of the group may hold the limit, and a container sees its own group as the root.
void applyCgroupLimits(const fs::path& root, const CgroupLayout& layout, fs::path group, DeviceMemory& memory)
{
    for (;; group = group.parent_path()) {
        const fs::path folder = root / layout.mount / group;
        if (const auto limit = readNumber(folder / layout.limitFile); limit && *limit < memory.total) {
            const std::int64_t held = readNumber(folder / layout.usageFile).value_or(0) -
                                      readNumber(folder / "memory.stat", layout.reclaimableLabel).value_or(0);
            memory.total = *limit;
            memory.available = std::clamp<std::int64_t>(*limit - held, 0, memory.available);
        }
        if (!group.has_relative_path())
            return;
    }
}

} // namespace

DeviceMemory readHostMemory(const fs::path& root)
{
    const std::int64_t physicalKiB = sysconf(_SC_PHYS_PAGES) * (sysconf(_SC_PAGESIZE) / 1024);
    DeviceMemory memory;
    memory.used = readNumber(root / "proc/self/status", "VmRSS:").value_or(0) * 1024;
    memory.total = readNumber(root / "proc/meminfo", "MemTotal:").value_or(physicalKiB) * 1024;
    memory.available = readNumber(root / "proc/meminfo", "MemAvailable:").value_or(physicalKiB) * 1024;

    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        for (const CgroupLayout& layout : cgroupLayouts) {
            if (const auto at = line.find(layout.marker); at != std::string::npos)
                applyCgroupLimits(root, layout, line.substr(at + layout.marker.size()), memory);
        }
    }
    return memory;
}

void* mapResidentPages(std::size_t bytes)
{
    // Huge pages make the first touch several times cheaper but need alignment, so map extra and trim.
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    bytes = (bytes + page - 1) / page * page;
    void* const mapped =
        mmap(nullptr, bytes + hugePageBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return nullptr;
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapped) % hugePageBytes;
    char* const memory = static_cast<char*>(mapped) + lead;
    if (lead > 0)
        munmap(mapped, lead);
    munmap(memory + bytes, hugePageBytes - lead);
    madvise(memory, bytes, MADV_HUGEPAGE);

    // Reserved bytes then mean what they do on a GPU: memory that nobody else can have.
    constexpr int populateWrite = 23; // MADV_POPULATE_WRITE, which the headers of an older Linux lack.
    if (madvise(memory, bytes, populateWrite) != 0) {
        for (std::size_t offset = 0; offset < bytes; offset += page)
            memory[offset] = 0;
    }
    return memory;
}

} // namespace astarscope
