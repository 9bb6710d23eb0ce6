#include "core/profiler/replay/card.h"

#include "core/memory/out_of_memory.h"

#include <algorithm>
#include <utility>

namespace astarscope {

bool Card::begin(const AllocationTrace& trace)
{
    m_tieBreak = trace.tieBreak;
    const std::int64_t capacity = std::exchange(m_capacity, unlimited);
    std::int32_t block = 0;
    for (const AllocationTrace::Segment& segment : trace.atStart) {
        m_addresses = {segment.address};
        for (const Allocation& allocation :
             allocatorOf(segment.stream).adoptSegment(segment.pool, segment.bytes, segment.inUse))
            m_blocks[block++] = {&allocatorOf(segment.stream), allocation};
    }
    m_addresses.assign(trace.newAddresses.rbegin(), trace.newAddresses.rend());
    m_capacity = capacity;
    if (m_reserved > m_capacity)
        emptyCache();
    m_peakReserved = m_reserved;
    return m_reserved <= m_capacity;
}

bool Card::allocate(std::int32_t block, std::int64_t bytes, std::int32_t stream)
{
    CachingAllocator& allocator = allocatorOf(stream);
    for (int attempt = 0; attempt < 2; ++attempt) {
        try {
            m_blocks[block] = {&allocator, allocator.allocate(bytes, Owner::Activations)};
            return true;
        } catch (const OutOfMemory&) {
            emptyCache(); // The other streams' too.
        }
    }
    return false;
}

void Card::free(std::int32_t block)
{
    if (const auto entry = m_blocks.extract(block))
        entry.mapped().first->deallocate(entry.mapped().second);
}

void Card::emptyCache()
{
    for (auto& [stream, allocator] : m_allocators)
        allocator.emptyCache();
}

std::int64_t Card::allocated() const
{
    std::int64_t bytes = 0;
    for (const auto& [stream, allocator] : m_allocators)
        bytes += allocator.stats().allocatedBytes.all.current;
    return bytes;
}

void* Card::acquire(std::size_t bytes)
{
    const auto size = static_cast<std::int64_t>(bytes);
    if (m_reserved + size > m_capacity)
        return nullptr;
    m_reserved += size;
    m_peakReserved = std::max(m_peakReserved, m_reserved);
    std::int64_t address = ++m_freshAddress;
    if (!m_addresses.empty()) {
        address = m_addresses.back() + 1; // A null pointer would be a refusal.
        m_addresses.pop_back();
    }
    return reinterpret_cast<void*>(address); // NOLINT(performance-no-int-to-ptr): it is only compared.
}

void Card::release(void* /*memory*/, std::size_t bytes) noexcept
{
    m_reserved -= static_cast<std::int64_t>(bytes);
}

CachingAllocator& Card::allocatorOf(std::int32_t stream)
{
    return m_allocators.try_emplace(stream, static_cast<MemorySource&>(*this), unlimited, m_tieBreak)
        .first->second;
}

} // namespace astarscope
