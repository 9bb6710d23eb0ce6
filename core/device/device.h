#pragma once

#include "core/base/enum_names.h"

#include <cstddef>
#include <cstdint>
#include <string>

namespace astarscope {

/// Where an allocator gets its segments.
class MemorySource {
public:
    MemorySource() = default;
    MemorySource(const MemorySource&) = delete;
    MemorySource& operator=(const MemorySource&) = delete;
    virtual ~MemorySource() = default;

    /// Memory aligned to at least 256 bytes, or null if there is not enough. Other failures throw.
    virtual void* acquire(std::size_t bytes) = 0;
    virtual void release(void* memory, std::size_t bytes) noexcept = 0;
};

enum class DeviceKind { Cpu, Cuda };

/// `Shared` is an integrated GPU's memory, which the CPU uses too.
enum class MemoryKind { Host, Gpu, Shared };

constexpr Names<3> enumNames(MemoryKind)
{
    return {"host memory", "GPU memory", "shared memory"};
}

struct DeviceInfo {
    DeviceKind kind = DeviceKind::Cpu;
    std::string id;   ///< "cpu" or "cuda:N"
    std::string name; ///< As its maker calls it.
    MemoryKind memory = MemoryKind::Host;
};

/// The device's own view of its memory, which includes what no allocator of ours holds.
struct DeviceMemory {
    std::int64_t used = 0; ///< By every process on a GPU; by this process on the CPU.
    std::int64_t total = 0;
    std::int64_t available = 0;
};

/// A processor and one in-order queue of work on it. Use it from one thread at a time.
/// Every function but release() may throw DeviceError.
class Device : public MemorySource {
public:
    virtual const DeviceInfo& info() const = 0;
    virtual DeviceMemory memory() = 0;

    /// `hostSource` may be changed or freed as soon as this returns.
    virtual void upload(void* target, const void* hostSource, std::size_t bytes) = 0;
    /// Waits for the queued work and for the copy.
    virtual void download(void* hostTarget, const void* source, std::size_t bytes) = 0;
    virtual void copy(void* target, const void* source, std::size_t bytes) = 0;
    virtual void fill(void* target, std::uint8_t value, std::size_t bytes) = 0;
    virtual void synchronize() = 0;
};

} // namespace astarscope
