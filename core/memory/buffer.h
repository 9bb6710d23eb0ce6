#pragma once

#include "core/device/device.h"
#include "core/memory/allocator.h"

#include <span>
#include <utility>
#include <vector>

namespace astarscope {

/// Owns an uninitialised array in a device's memory. Its allocator must outlive it.
template <class T>
class Buffer {
public:
    Buffer() = default;

    Buffer(Allocator& allocator, std::size_t count, Owner owner)
        : m_allocator(&allocator), m_allocation(allocator.allocate(count * sizeof(T), owner)), m_count(count)
    {
    }

    Buffer(Buffer&& other) noexcept { swap(other); }

    Buffer& operator=(Buffer&& other) noexcept
    {
        Buffer(std::move(other)).swap(*this);
        return *this;
    }

    ~Buffer()
    {
        if (m_allocation.data)
            m_allocator->deallocate(m_allocation);
    }

    T* data() const { return static_cast<T*>(m_allocation.data); }
    std::size_t size() const { return m_count; }
    std::size_t bytes() const { return m_count * sizeof(T); }

private:
    void swap(Buffer& other) noexcept
    {
        std::swap(m_allocator, other.m_allocator);
        std::swap(m_allocation, other.m_allocation);
        std::swap(m_count, other.m_count);
    }

    Allocator* m_allocator = nullptr;
    Allocation m_allocation;
    std::size_t m_count = 0;
};

template <class T>
Buffer<T> toDevice(Device& device, Allocator& allocator, const std::vector<T>& values, Owner owner)
{
    Buffer<T> buffer(allocator, values.size(), owner);
    device.upload(buffer.data(), values.data(), buffer.bytes());
    return buffer;
}

template <class T>
std::vector<T> toHost(Device& device, const T* values, std::size_t count)
{
    std::vector<T> copy(count);
    device.download(copy.data(), values, count * sizeof(T));
    return copy;
}

template <class T>
std::vector<T> toHost(Device& device, const Buffer<T>& buffer)
{
    return toHost(device, buffer.data(), buffer.size());
}

} // namespace astarscope
