#pragma once

#include "core/device/device.h"
#include "core/memory/out_of_memory.h"

#include <map>

namespace astarscope {

/// Gives every buffer memory of its own. A memory checker then sees a kernel overstep any of them, whereas
/// within a caching allocator's segment it cannot.
class DirectAllocator final : public Allocator {
public:
    explicit DirectAllocator(Device& device) : m_device(device) {}

    Allocation allocate(std::size_t bytes, Owner /*owner*/) override
    {
        if (bytes == 0)
            return {};
        void* const memory = m_device.acquire(bytes);
        if (!memory)
            throw OutOfMemory("Out of memory: the device has no room for the check.");
        m_sizes[memory] = bytes;
        return {memory};
    }

    void deallocate(Allocation allocation) noexcept override
    {
        m_device.release(allocation.data, m_sizes.extract(allocation.data).mapped());
    }

private:
    Device& m_device;
    std::map<void*, std::size_t> m_sizes;
};

} // namespace astarscope
