#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <vector>

namespace standin {

/// A kernel broke a rule.
class Violation : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Never all zeros, and NaN as a float or a double.
void fillWithGarbage(std::span<std::byte> bytes);

/// One cudaMalloc. Its pages fault on any access unless it is open, and always beyond its two ends.
class Allocation {
public:
    explicit Allocation(std::size_t bytes);
    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;
    ~Allocation();

    std::span<std::byte> bytes() const { return m_bytes; }

    void open() const;

    /// False if the padding between its ends and the guard pages was written to.
    bool close() const;

private:
    std::span<std::byte> m_pages; ///< Without the guards.
    std::span<std::byte> m_bytes;
};

class DeviceMemory {
public:
    void* allocate(std::size_t bytes);
    bool free(void* memory);

    std::size_t allocatedBytes() const { return m_allocatedBytes; }

    /// The allocation that holds the whole range, or null.
    const Allocation* find(std::uintptr_t start, std::size_t bytes = 1) const;

    /// Each allocation that any of the addresses is in, once.
    std::vector<const Allocation*> findAll(std::span<const std::uintptr_t> addresses) const;

private:
    std::map<std::uintptr_t, Allocation> m_allocations;
    std::size_t m_allocatedBytes = 0;
};

} // namespace standin
