#include "core/search/search_site.h"

#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/device/cpu_device.h"
#include "core/device/devices.h"
#include "core/memory/caching_allocator.h"
#include "core/search/backward_pass.h"

#include <cmath>

namespace astarscope {
namespace {

class HostAllocator final : public CachingAllocator {
public:
    explicit HostAllocator(Device& cpu) : CachingAllocator(cpu, defaultBudget(cpu)) {}

    Allocation allocate(std::size_t bytes, Owner owner) override
    {
        try {
            return CachingAllocator::allocate(bytes, owner);
        } catch (const OutOfMemory& error) {
            throw HostOutOfMemory(describe(error.report(), nameOf(MemoryKind::Host)));
        }
    }
};

} // namespace

void checkPlace(SearchPlace wanted, const DeviceInfo& device, Engine engine)
{
    const bool hasGpu = device.kind == DeviceKind::Cuda;
    if (wanted == SearchPlace::Gpu && !hasGpu)
        throw InputError("the search cannot run on the GPU, since the device in use is the CPU");
    if (wanted == SearchPlace::Cpu && hasGpu && engine == Engine::Dense)
        throw InputError("only the sparse engine can search on the CPU beside a GPU; the dense one's "
                         "gradient would differ in its last digits");
}

SearchSite::SearchSite(Device& device, Allocator& allocator)
    : m_jobDevice(device), m_jobAllocator(allocator), m_threads(std::make_shared<ThreadPool>(usableCores()))
{
}

ThreadPool& SearchSite::hostThreads() const
{
    auto* const cpu = dynamic_cast<CpuDevice*>(&device());
    return cpu ? cpu->threads() : *m_threads;
}

void SearchSite::place(SearchPlace wanted, const SearchSample& sample, std::int64_t budget)
{
    checkPlace(wanted, m_jobDevice.info(), sample.options.engine);
    if (wanted == SearchPlace::Gpu || m_jobDevice.info().kind == DeviceKind::Cpu ||
        sample.options.engine == Engine::Dense)
        return;
    if (wanted == SearchPlace::Cpu)
        return moveToCpu();

    // The trial has an allocator of its own, so that it leaves no trace in the job's statistics.
    CachingAllocator trialAllocator(m_jobDevice, budget);
    const SearchSite onGpu(m_jobDevice, trialAllocator);
    SearchSite onCpu(m_jobDevice, trialAllocator);
    onCpu.moveToCpu();
    SearchSample brief = sample; // Starts the threads, loads the kernels and fills the caches.
    brief.options.maxSteps = std::min(sample.options.stepLimit(sample.size), 2);
    onCpu.secondsFor(brief, INFINITY);
    onGpu.secondsFor(brief, INFINITY);

    const std::optional<double> cpuSeconds = onCpu.secondsFor(sample, INFINITY);
    const std::optional<double> gpuSeconds = onGpu.secondsFor(sample, cpuSeconds.value_or(INFINITY));
    const auto inWords = [](double seconds) { return withDecimals(1e3 * seconds, 1) + " ms"; };
    if (!cpuSeconds) {
        m_reason = "a trial batch did not fit in one piece";
    } else if (gpuSeconds && *gpuSeconds <= *cpuSeconds) {
        m_reason = concat("a trial batch took ", inWords(*gpuSeconds), " there, and ", inWords(*cpuSeconds),
                          " on the CPU");
    } else {
        m_reason = concat("a trial batch took ", inWords(*cpuSeconds), " there, and ",
                          gpuSeconds ? "longer" : "did not fit", " on the GPU");
        moveToCpu();
    }
}

Buffer<float> SearchSite::deliver(Buffer<float> values) const
{
    if (!m_cpu)
        return values;
    Buffer<float> delivered(m_jobAllocator, values.size(), Owner::Maps);
    m_jobDevice.upload(delivered.data(), values.data(), values.bytes());
    return delivered;
}

void SearchSite::moveToCpu()
{
    m_cpu = openCpu();
    m_hostAllocator = std::make_unique<HostAllocator>(*m_cpu);
}

/// With the copies between the devices. It gives up soon after the deadline, and has no time if it cannot
/// fit.
std::optional<double> SearchSite::secondsFor(const SearchSample& sample, double deadline) const
try {
    const std::size_t cells = sample.passable.size();
    const auto passable = toDevice(m_jobDevice, m_jobAllocator, sample.passable, Owner::Maps);
    const auto costs = toDevice(m_jobDevice, m_jobAllocator, std::vector(cells, 1.0F), Owner::Maps);
    const Stopwatch stopwatch;
    const auto finishInTime = [&](auto& pass) {
        for (std::int32_t steps = 256; !pass.advance(steps); steps = std::min(2 * steps, 1 << 20)) {
            device().synchronize();
            if (stopwatch.seconds() > deadline)
                return false;
        }
        return true;
    };

    const Fetched<std::uint8_t> walls = fetch(passable.data(), cells);
    const Fetched<float> cost = fetch(costs.data(), cells);
    Search search(device(), allocator(), {sample.size, sample.endpoints, walls.data, cost.data},
                  sample.options);
    if (finishInTime(search) && sample.options.saveForBackward) {
        SavedSearch saved = std::move(search).save();
        Buffer<float> gradient(allocator(), cells, Owner::Maps);
        BackwardPass backward(saved, cost.data, gradient.data()); // Any upstream gradient takes as long.
        if (finishInTime(backward))
            deliver(std::move(gradient));
        device().synchronize();
    }
    return stopwatch.seconds();
} catch (const OutOfMemory&) {
    return std::nullopt;
}

} // namespace astarscope
