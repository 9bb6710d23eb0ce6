#include "core/jobs/job_recorder.h"

#include <utility>

namespace astarscope {

RunStart runStartOf(Device& device, const CachingAllocator& allocator)
{
    const DeviceInfo& info = device.info();
    return {info.id, info.name, info.memory, allocator.budget(), device.memory().available};
}

JobRecorder::JobRecorder(RecordSink sink, Device& device, CachingAllocator& allocator)
    : m_sink(std::move(sink)), m_device(device), m_allocator(allocator)
{
    if (isOn())
        allocator.startJournal();
}

void JobRecorder::add(Record record)
{
    if (!isOn())
        return;
    const std::vector<MemoryChange> changes = m_allocator.takeChanges();
    m_queued.insert(m_queued.end(), changes.begin(), changes.end());
    m_queued.push_back(std::move(record));
}

void JobRecorder::addFirst(Record record)
{
    if (isOn())
        m_queued.push_back(std::move(record));
}

void JobRecorder::sampleDevice()
{
    if (!isOn())
        return;
    const DeviceMemory memory = m_device.memory();
    add(DeviceSample{m_allocator.stamp(), memory.used, memory.total});
    m_sinceSample = {};
}

void JobRecorder::sampleDeviceIfDue()
{
    constexpr double intervalSeconds = 0.01;
    if (m_sinceSample.seconds() >= intervalSeconds)
        sampleDevice();
}

void JobRecorder::flush()
{
    if (!m_queued.empty())
        m_sink(std::exchange(m_queued, {}));
}

} // namespace astarscope
