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

Capacity capacityFor(const AllocationTrace& trace)
{
    constexpr std::int64_t granule = 2 * mebibyte; // Every segment is a multiple of it.
    const std::int64_t peak = peakReservedBy(trace).value_or(Card::unlimited);
    std::int64_t fails = -1;
    std::int64_t fits = roundUp(peak, granule) / granule;
    // Most programs need nearly all that they reserve, so the steps down start small.
    for (std::int64_t stride = 1; fits - fails > 1; stride = std::min(2 * stride, fits)) {
        const std::int64_t tried = std::max(fits - stride, (fails + fits) / 2);
        (peakReservedBy(trace, tried * granule) ? fits : fails) = tried;
    }
    return {peak, fits * granule, peakMappedBy(trace)};
}

} // namespace astarscope
