#include "core/profiler/sources/snapshot/snapshot_loop.h"

#include "core/profiler/sources/snapshot/snapshot.h"

#include <algorithm>
#include <cmath>

namespace astarscope {

std::int32_t positionOfPeak(const Snapshot& snapshot, const ByteSeries& total)
{
    return snapshot.fatalOom() ? snapshot.fatalOom()->position : total.highest().position;
}

SnapshotLoop findLoop(const Snapshot& snapshot, const ByteSeries& total)
{
    // A network's layers look the same, but are fewer. A loop that an OOM cut short would have gone on.
    const std::int32_t fewestSteps = snapshot.fatalOom() ? 32 : 128;
    const std::int32_t position = positionOfPeak(snapshot, total);

    struct Site {
        std::int32_t line;
        std::uint32_t stack;
        std::int64_t bytes;

        auto operator<=>(const Site&) const = default;
    };
    std::map<Site, std::int32_t> counts;
    for (const Snapshot::Block& block : snapshot.blocks) {
        if (block.allocated > 0 && block.stack != 0 && block.isHeldAt(position))
            ++counts[{block.line, block.stack, block.requested}];
    }
    std::erase_if(counts, [&](const auto& entry) { return entry.second < fewestSteps; });

    // One line may keep several blocks a step, so the turns are the fewest of any site that matters.
    std::int64_t grown = 0;
    for (const auto& [site, count] : counts)
        grown += site.bytes * count;
    if (grown <= total.at(position) / 4)
        return {};
    SnapshotLoop loop;
    for (const auto& [site, count] : counts) {
        if (site.bytes * count >= grown / std::max<std::int64_t>(20, std::ssize(counts)))
            loop.steps = loop.steps == 0 ? count : std::min(loop.steps, count);
    }
    for (const auto& [site, count] : counts)
        loop.bytesPerStep[site.line] += site.bytes * std::llround(1.0 * count / loop.steps);
    return loop;
}

} // namespace astarscope
