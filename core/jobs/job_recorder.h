#pragma once

#include "core/base/stopwatch.h"
#include "core/memory/caching_allocator.h"
#include "core/records/records.h"

namespace astarscope {

RunStart runStartOf(Device& device, const CachingAllocator& allocator);

/// Weaves a job's own records, its allocator's changes and its device's reports into one stream.
/// With no sink it does nothing.
class JobRecorder {
public:
    JobRecorder(RecordSink sink, Device& device, CachingAllocator& allocator);

    bool isOn() const { return static_cast<bool>(m_sink); }

    /// Queues the allocator's changes so far, and then `record`.
    void add(Record record);
    /// Queues `record` ahead of those changes.
    void addFirst(Record record);

    void sampleDevice();

    /// Asking a device is slow beside a sparse step, so this asks at most a hundred times a second.
    void sampleDeviceIfDue();

    void flush();

private:
    RecordSink m_sink;
    Device& m_device;
    CachingAllocator& m_allocator;
    std::vector<Record> m_queued;
    Stopwatch m_sinceSample;
};

} // namespace astarscope
