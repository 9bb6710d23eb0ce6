#include "core/device/cpu_device.h"

#include "core/base/text.h"
#include "core/device/host_memory.h"

#include <sched.h>
#include <sys/mman.h>

#include <cstring>
#include <fstream>
#include <utility>

namespace astarscope {
namespace {

std::string processorName()
{
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with("model name"))
            return std::string(trimmed(line.substr(line.find(':') + 1)));
    }
    return "CPU";
}

} // namespace

int usableCores()
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

CpuDevice::CpuDevice(int threads) : m_threads(threads)
{
    static const std::string name = processorName();
    m_info = {DeviceKind::Cpu, "cpu", name, MemoryKind::Host};
}

void* CpuDevice::acquire(std::size_t bytes)
{
    // Linux grants more than it has and then kills the process, so look at what is left now and then.
    constexpr std::size_t checkInterval = std::size_t{32} << 20;
    m_bytesSinceCheck += bytes;
    if (m_bytesSinceCheck >= checkInterval) {
        if (std::cmp_less(memory().available, bytes + 2 * checkInterval))
            return nullptr;
        m_bytesSinceCheck = 0;
    }
    return mapResidentPages(bytes);
}

void CpuDevice::release(void* memory, std::size_t bytes) noexcept
{
    munmap(memory, bytes);
}

DeviceMemory CpuDevice::memory()
{
    return readHostMemory();
}

void CpuDevice::copy(void* target, const void* source, std::size_t bytes)
{
    if (bytes > 0)
        std::memcpy(target, source, bytes);
}

void CpuDevice::fill(void* target, std::uint8_t value, std::size_t bytes)
{
    if (bytes > 0)
        std::memset(target, value, bytes);
}

} // namespace astarscope
