#pragma once

#include "core/device/device.h"
#include "core/device/thread_pool.h"

namespace astarscope {

class CpuDevice final : public Device {
public:
    explicit CpuDevice(int threads);

    ThreadPool& threads() { return m_threads; }

    void* acquire(std::size_t bytes) override;
    void release(void* memory, std::size_t bytes) noexcept override;

    const DeviceInfo& info() const override { return m_info; }
    DeviceMemory memory() override;
    void upload(void* target, const void* source, std::size_t bytes) override { copy(target, source, bytes); }
    void download(void* target, const void* source, std::size_t bytes) override
    {
        copy(target, source, bytes);
    }
    void copy(void* target, const void* source, std::size_t bytes) override;
    void fill(void* target, std::uint8_t value, std::size_t bytes) override;
    void synchronize() override {}

private:
    DeviceInfo m_info;
    ThreadPool m_threads;
    std::size_t m_bytesSinceCheck = 0;
};

/// The cores that this process may run on.
int usableCores();

} // namespace astarscope
