#include "core/profiler/memory_history.h"

#include <algorithm>

namespace astarscope {
namespace {

constexpr std::size_t fewestPeriods = 3;

/// The first period is left out as a warm-up, where there are enough others.
std::span<const Leftovers::Level> afterWarmUp(const Leftovers& leftovers)
{
    return std::span(leftovers.levels).subspan(leftovers.levels.size() > fewestPeriods ? 1 : 0);
}

/// The fewer the periods, the larger the share of the total that a rise must be.
double noiseIn(const Leftovers& leftovers)
{
    if (leftovers.isExact)
        return 0;
    const auto levels = afterWarmUp(leftovers);
    const double share = std::max(0.02, 0.3 / static_cast<double>(leftovers.levels.size()));
    return std::max(static_cast<double>(leftovers.creep * (levels.back().period - levels.front().period)),
                    share * static_cast<double>(levels.back().amount));
}

} // namespace

std::optional<std::int64_t> Leftovers::growth() const
{
    if (levels.size() < fewestPeriods)
        return std::nullopt;
    const auto counted = afterWarmUp(*this);
    const std::size_t intervals = counted.size() - 1;
    std::size_t rises = 0;
    for (std::size_t i = 1; i < counted.size(); ++i)
        rises += counted[i].amount > counted[i - 1].amount ? 1 : 0;
    const std::int64_t rise = counted.back().amount - counted.front().amount;
    const std::int64_t lateRise = counted.back().amount - counted[intervals / 2].amount;
    if (static_cast<double>(rise) <= noiseIn(*this) || 3 * rises < 2 * intervals || lateRise <= rise / 4)
        return std::nullopt;
    return rise / (counted.back().period - counted.front().period);
}

bool Leftovers::isConclusive() const
{
    return levels.size() >= fewestPeriods ||
           (levels.size() == 2 && static_cast<double>(levels[1].amount - levels[0].amount) <= noiseIn(*this));
}

std::int64_t MemoryHistory::Peak::bytes() const
{
    std::int64_t sum = 0;
    for (const Holder& holder : holders)
        sum += holder.bytes;
    return sum;
}

std::int64_t MemoryHistory::Peak::bytesPerStep() const
{
    std::int64_t sum = 0;
    for (const Holder& holder : holders)
        sum += holder.bytesPerStep;
    return sum;
}

const Holder* MemoryHistory::Peak::largestLine() const
{
    const auto found = std::find_if(holders.begin(), holders.end(),
                                    [](const Holder& holder) { return !holder.place.file.empty(); });
    return found == holders.end() ? nullptr : &*found;
}

std::vector<Holder> largestFirst(std::vector<Holder> holders)
{
    std::erase_if(holders, [](const Holder& holder) { return holder.bytes <= 0; });
    std::stable_sort(holders.begin(), holders.end(),
                     [](const Holder& a, const Holder& b) { return a.bytes > b.bytes; });
    return holders;
}

} // namespace astarscope
