#include "core/runs/profiles/retention.h"

#include "core/memory/size_rules.h"

#include <algorithm>

namespace astarscope {
namespace {

constexpr std::size_t fewestEpochs = 3;

using Series = std::vector<std::int64_t>;
using Profiles = std::vector<const Profile*>;

/// The first period is left out as a warm-up, where there are enough others.
std::size_t firstCounted(std::size_t periods)
{
    return periods > fewestEpochs ? 1 : 0;
}

/// Whether it rises by more than `least`, in most periods, and not only at the start.
bool risesSteadily(const Series& values, double least)
{
    if (values.size() < fewestEpochs)
        return false;
    const std::size_t first = firstCounted(values.size());
    const std::size_t intervals = values.size() - 1 - first;
    std::size_t rises = 0;
    for (std::size_t i = first + 1; i < values.size(); ++i)
        rises += values[i] > values[i - 1] ? 1 : 0;
    const std::int64_t rise = values.back() - values[first];
    const std::int64_t lateRise = values.back() - values[first + intervals / 2];
    return static_cast<double>(rise) > least && 3 * rises >= 2 * intervals && lateRise > rise / 4;
}

/// The fewer the periods, the larger the share of the total that a rise must be.
double noiseIn(std::int64_t total, std::size_t periods)
{
    return static_cast<double>(total) * std::max(0.02, 0.3 / static_cast<double>(periods));
}

double noiseIn(std::span<const EpochEnd> epochs)
{
    if (epochs.back().byOwner != OwnerBytes{})
        return 0; // The program's own allocator is exact.
    // Another program's figures creep up with its lists of numbers and the like.
    const std::int64_t creep = mebibyte * (epochs.back().epoch - epochs[firstCounted(epochs.size())].epoch);
    return std::max(static_cast<double>(creep), noiseIn(epochs.back().allocated, epochs.size()));
}

Profiles profilesOf(const auto& periods)
{
    Profiles profiles;
    for (const auto& period : periods) {
        if (period.profile)
            profiles.push_back(period.profile.get());
    }
    return profiles;
}

Series totalsOf(const Profiles& profiles, std::int64_t LineMemory::*figure)
{
    Series totals;
    for (const Profile* const profile : profiles)
        totals.push_back(profile->total(figure));
    return totals;
}

const LineMemory* mostGrown(const Profile& earlier, const Profile& later)
{
    const auto growthOf = [&](const LineMemory& line) {
        const auto before = std::find_if(earlier.lines.begin(), earlier.lines.end(),
                                         [&](const LineMemory& other) { return other.place == line.place; });
        return line.kept - (before == earlier.lines.end() ? 0 : before->kept);
    };
    const LineMemory* found = nullptr;
    std::int64_t most = 0;
    for (const LineMemory& line : later.lines) {
        if (const std::int64_t growth = growthOf(line); growth > most) {
            most = growth;
            found = &line;
        }
    }
    return found;
}

const LineMemory* retainingLine(const Profiles& profiles, std::size_t fewest)
{
    if (profiles.size() < fewest)
        return nullptr;
    // A list that is emptied after each epoch does no harm, so callers prefer the epochs' profiles.
    if (risesSteadily(totalsOf(profiles, &LineMemory::keptLosses), 0))
        return profiles.back()->largest(&LineMemory::keptLosses);
    if (pilesUp(totalsOf(profiles, &LineMemory::kept)))
        return mostGrown(*profiles[firstCounted(profiles.size())], *profiles.back());
    return nullptr;
}

} // namespace

bool pilesUp(const Series& floors)
{
    return !floors.empty() && risesSteadily(floors, noiseIn(floors.back(), floors.size()));
}

std::optional<std::int64_t> floorGrowth(const Run& run)
{
    std::span epochs(run.epochs());
    // A script's last epoch is known to have ended only once it has returned, and dropped its lists.
    if (run.end() && epochs.size() > fewestEpochs && run.training()->isTraced)
        epochs = epochs.first(epochs.size() - 1);
    Series floors;
    for (const EpochEnd& epoch : epochs)
        floors.push_back(epoch.allocated);
    if (epochs.empty() || !risesSteadily(floors, noiseIn(epochs)))
        return std::nullopt;
    const EpochEnd& first = epochs[firstCounted(epochs.size())];
    return (epochs.back().allocated - first.allocated) / (epochs.back().epoch - first.epoch);
}

bool mayBeWarmingUp(const Run& run)
{
    const std::vector<EpochEnd>& epochs = run.epochs();
    if (epochs.empty() || epochs.size() >= fewestEpochs)
        return false;
    return static_cast<double>(epochs.back().allocated - epochs.front().allocated) > noiseIn(epochs);
}

const LineMemory* retainingLine(const Run& run)
{
    const Profiles ofEpochs = profilesOf(run.epochs());
    if (ofEpochs.size() >= fewestEpochs)
        return retainingLine(ofEpochs, fewestEpochs);
    return retainingLine(profilesOf(run.batches()), fewestBatches);
}

bool hasEnoughTracedBatches(const Run& run)
{
    const Profiles profiles = profilesOf(run.batches());
    const auto holdsStill = [&](std::int64_t LineMemory::*figure) {
        return profiles.back()->total(figure) <= profiles.end()[-2]->total(figure);
    };
    return profiles.size() >= fewestBatches ||
           (profiles.size() >= 2 && holdsStill(&LineMemory::kept) && holdsStill(&LineMemory::keptLosses));
}

} // namespace astarscope
