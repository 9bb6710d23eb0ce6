#include "ui/plot/charts/step_series.h"

#include <algorithm>
#include <cmath>

namespace astarscope::ui {

std::vector<MemorySample> reduceForPlot(const MemoryTimeline& memory, const Axis& axis, int columns,
                                        std::int32_t lastPosition)
{
    const auto first = static_cast<std::int32_t>(axis.first);
    if (first > std::max(lastPosition, 1))
        return {};
    lastPosition = std::min(lastPosition, static_cast<std::int32_t>(std::ceil(axis.last)));
    std::vector<MemorySample> kept{memory.sampleAt(std::min(first, lastPosition))};
    kept.front().position = first;

    const std::span<const MemorySample> samples = memory.samples();
    auto next = std::partition_point(samples.begin(), samples.end(),
                                     [&](const MemorySample& sample) { return sample.position <= first; });
    for (int column = 1; column <= columns; ++column) {
        const double edge = column == columns
                                ? lastPosition
                                : std::min<double>(lastPosition, axis.at(1.0 * column / columns));
        if (next == samples.end() || next->position > edge)
            continue;
        auto lowest = next;
        auto highest = next;
        auto mostReserved = next;
        for (; next != samples.end() && next->position <= edge; ++next) {
            lowest = next->allocated < lowest->allocated ? next : lowest;
            highest = next->peakAllocated > highest->peakAllocated ? next : highest;
            mostReserved = next->peakReserved > mostReserved->peakReserved ? next : mostReserved;
        }
        std::array chosen{lowest, highest, mostReserved, next - 1};
        std::ranges::sort(chosen);
        std::for_each(chosen.begin(), std::unique(chosen.begin(), chosen.end()),
                      [&](auto sample) { kept.push_back(*sample); });
    }
    if (kept.back().position < lastPosition)
        kept.push_back(memory.sampleAt(lastPosition));
    return kept;
}

} // namespace astarscope::ui
