#include "tests/standin/device_memory.h"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace standin {
namespace {

constexpr std::size_t cudaAlignment = 256;
constexpr std::size_t guardBytes = std::size_t{1} << 20;
constexpr std::array garbage{std::byte{0xa5}, std::byte{0x5a}, std::byte{0xfb}, std::byte{0x7f}};

std::size_t roundUp(std::size_t bytes, std::size_t multiple)
{
    return (bytes + multiple - 1) / multiple * multiple;
}

std::array<std::span<std::byte>, 2> paddingOf(std::span<std::byte> pages, std::span<std::byte> used)
{
    return {std::span(pages.data(), used.data()),
            std::span(used.data() + used.size(), pages.data() + pages.size())};
}

__attribute__((no_sanitize("address"))) bool isGarbage(std::span<const std::byte> bytes)
{
    const std::byte* const first = bytes.data();
    for (const std::byte* byte = first; byte != first + bytes.size(); ++byte) {
        if (*byte != garbage[reinterpret_cast<std::uintptr_t>(byte) % garbage.size()])
            return false;
    }
    return true;
}

} // namespace

void fillWithGarbage(std::span<std::byte> bytes)
{
    for (std::byte& byte : bytes)
        byte = garbage[reinterpret_cast<std::uintptr_t>(&byte) % garbage.size()];
}

Allocation::Allocation(std::size_t bytes)
{
    const std::size_t pageBytes = roundUp(bytes, sysconf(_SC_PAGESIZE));
    void* const mapped =
        mmap(nullptr, pageBytes + 2 * guardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        throw std::bad_alloc();
    m_pages = {static_cast<std::byte*>(mapped) + guardBytes, pageBytes};
    m_bytes = m_pages.last(roundUp(bytes, cudaAlignment)).first(bytes);
    open();
    fillWithGarbage(m_pages);
    for (const std::span<std::byte> padding : paddingOf(m_pages, m_bytes))
        ASAN_POISON_MEMORY_REGION(padding.data(), padding.size());
    close();
}

Allocation::~Allocation()
{
    ASAN_UNPOISON_MEMORY_REGION(m_pages.data(), m_pages.size());
    munmap(m_pages.data() - guardBytes, m_pages.size() + 2 * guardBytes);
}

void Allocation::open() const
{
    mprotect(m_pages.data(), m_pages.size(), PROT_READ | PROT_WRITE);
}

bool Allocation::close() const
{
    const auto [before, after] = paddingOf(m_pages, m_bytes);
    const bool isIntact = isGarbage(before.last(std::min(before.size(), cudaAlignment))) && isGarbage(after);
    mprotect(m_pages.data(), m_pages.size(), PROT_NONE);
    return isIntact;
}

void* DeviceMemory::allocate(std::size_t bytes)
{
    std::map<std::uintptr_t, Allocation> staging; // Its address, which is the key, is not known before.
    auto node = staging.extract(staging.emplace(0, bytes).first);
    void* const memory = node.mapped().bytes().data();
    node.key() = reinterpret_cast<std::uintptr_t>(memory);
    m_allocations.insert(std::move(node));
    m_allocatedBytes += bytes;
    return memory;
}

bool DeviceMemory::free(void* memory)
{
    const auto node = m_allocations.extract(reinterpret_cast<std::uintptr_t>(memory));
    m_allocatedBytes -= node ? node.mapped().bytes().size() : 0;
    return !node.empty();
}

const Allocation* DeviceMemory::find(std::uintptr_t start, std::size_t bytes) const
{
    const auto after = m_allocations.upper_bound(start);
    if (after == m_allocations.begin())
        return nullptr;
    const auto& [base, allocation] = *std::prev(after);
    const std::size_t size = allocation.bytes().size();
    return start - base < size && bytes <= size - (start - base) ? &allocation : nullptr;
}

std::vector<const Allocation*> DeviceMemory::findAll(std::span<const std::uintptr_t> addresses) const
{
    std::vector<const Allocation*> found;
    for (const std::uintptr_t address : addresses) {
        if (const Allocation* const allocation = find(address);
            allocation && std::find(found.begin(), found.end(), allocation) == found.end())
            found.push_back(allocation);
    }
    return found;
}

} // namespace standin
