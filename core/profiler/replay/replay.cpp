#include "core/profiler/replay/replay.h"

#include "core/memory/size_rules.h"

namespace astarscope {

std::optional<std::int64_t> peakReservedBy(const AllocationTrace& trace, std::int64_t capacity)
{
    Card card(capacity);
    if (!card.begin(trace))
        return std::nullopt;
    for (const auto& [block, stream, bytes] : trace.events) {
        if (bytes == 0)
            card.emptyCache();
        else if (bytes < 0)
            card.free(block);
        else if (!card.allocate(block, bytes, stream))
            return std::nullopt;
    }
    return card.peakReserved();
}

std::int64_t leastCapacityFor(const AllocationTrace& trace, std::int64_t peakReserved)
{
    constexpr std::int64_t granule = 2 * mebibyte; // Every segment is a multiple of it.
    std::int64_t fails = -1;
    std::int64_t fits = roundUp(peakReserved, granule) / granule;
    // Most programs need nearly all that they reserve, so the steps down start small.
    for (std::int64_t stride = 1; fits - fails > 1; stride = std::min(2 * stride, fits)) {
        const std::int64_t tried = std::max(fits - stride, (fails + fits) / 2);
        (peakReservedBy(trace, tried * granule) ? fits : fails) = tried;
    }
    return fits * granule;
}

Capacity capacityFor(const AllocationTrace& trace)
{
    const std::int64_t peak = peakReservedBy(trace).value_or(Card::unlimited);
    return {peak, leastCapacityFor(trace, peak), peakMappedBy(trace)};
}

} // namespace astarscope
