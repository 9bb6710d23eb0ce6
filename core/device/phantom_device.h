#pragma once

#include "core/device/device.h"

#include <cstring>
#include <vector>

namespace astarscope {

/// Plays the part of a real device without memory or arithmetic, so that running a job's own code on it shows
/// what the job would allocate. It grants every request, and downloads only what setDownload() was given.
class PhantomDevice final : public Device {
public:
    /// Every search on it takes `steps` steps, unless its limit is lower.
    PhantomDevice(Device& real, std::int32_t steps) : real(real), steps(steps) {}

    Device& real;
    const std::int32_t steps;

    template <class T>
    void setDownload(const T* address, const std::vector<T>& values)
    {
        const auto* const bytes = reinterpret_cast<const std::byte*>(values.data());
        m_address = address;
        m_download.assign(bytes, bytes + values.size() * sizeof(T));
    }

    void* acquire(std::size_t /*bytes*/) override { return this; }
    void release(void* /*memory*/, std::size_t /*bytes*/) noexcept override {}
    const DeviceInfo& info() const override { return real.info(); }
    DeviceMemory memory() override { return real.memory(); }
    void upload(void* /*target*/, const void* /*source*/, std::size_t /*bytes*/) override {}
    void copy(void* /*target*/, const void* /*source*/, std::size_t /*bytes*/) override {}
    void fill(void* /*target*/, std::uint8_t /*value*/, std::size_t /*bytes*/) override {}
    void synchronize() override {}

    void download(void* target, const void* source, std::size_t bytes) override
    {
        if (source == m_address && bytes == m_download.size())
            std::memcpy(target, m_download.data(), bytes);
    }

private:
    const void* m_address = nullptr;
    std::vector<std::byte> m_download;
};

} // namespace astarscope
