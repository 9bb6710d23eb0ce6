#pragma once

#include "core/memory/buffer.h"
#include "core/memory/out_of_memory.h"
#include "core/search/search.h"

namespace astarscope {

class ThreadPool;

/// The memory of a search that left its job's GPU ran out. The GPU's figures say nothing about it.
class HostOutOfMemory : public OutOfMemory {
public:
    using OutOfMemory::OutOfMemory;
};

/// Problems that are typical of a job, in host memory.
struct SearchSample {
    GridSize size;
    std::vector<Endpoints> endpoints;
    std::vector<std::uint8_t> passable;
    SearchOptions options;
};

/// Where a job's searches run: on its own device, or on the CPU while its encoder stays on a GPU. There they
/// have an allocator of their own, so host bytes never count towards the job's.
class SearchSite {
public:
    /// An array at the site, which is a copy only if it has to be.
    template <class T>
    struct Fetched {
        const T* data;
        Buffer<T> copy;
    };

    /// On the job's own device. Both must outlive it.
    SearchSite(Device& device, Allocator& allocator);

    /// Goes where it is told. For Auto it times the sample in both places, using at most `budget` of the GPU.
    /// Throws InputError for a place that the job's device or engine rules out.
    void place(SearchPlace wanted, const SearchSample& sample, std::int64_t budget);

    Device& device() const { return m_cpu ? *m_cpu : m_jobDevice; }
    Allocator& allocator() const { return m_cpu ? *m_hostAllocator : m_jobAllocator; }
    Device& jobDevice() const { return m_jobDevice; }
    Allocator& jobAllocator() const { return m_jobAllocator; }
    /// For work on the host between searches.
    ThreadPool& hostThreads() const;
    /// Why Auto chose as it did; empty if there was no choice.
    const std::string& reason() const { return m_reason; }

    /// From the job's device.
    template <class T>
    Fetched<T> fetch(const T* values, std::size_t count) const
    {
        if (!m_cpu || !values)
            return {values};
        Buffer<T> copy(allocator(), count, Owner::Maps);
        m_jobDevice.download(copy.data(), values, copy.bytes());
        return {copy.data(), std::move(copy)};
    }

    /// To the job's device.
    Buffer<float> deliver(Buffer<float> values) const;

private:
    void moveToCpu();
    std::optional<double> secondsFor(const SearchSample& sample, double deadline) const;

    Device& m_jobDevice;
    Allocator& m_jobAllocator;
    std::unique_ptr<Device> m_cpu;
    std::unique_ptr<Allocator> m_hostAllocator;
    std::shared_ptr<ThreadPool> m_threads;
    std::string m_reason;
};

/// Throws the InputError that SearchSite::place() would.
void checkPlace(SearchPlace wanted, const DeviceInfo& device, Engine engine);

} // namespace astarscope
