#include "core/profiler/sources/trace_history.h"

#include "core/profiler/sources/run_history.h"
#include "core/profiler/sources/traced_periods.h"

#include <algorithm>
#include <set>

namespace astarscope {
namespace {

std::vector<Holder> holdersOf(const Profile& profile, std::int64_t LineMemory::*figure)
{
    std::vector<Holder> holders;
    holders.reserve(profile.lines.size());
    for (const LineMemory& line : profile.lines) {
        holders.push_back({line.place.file.empty() ? SourceLine{.source = describe(line.place)} : line.place,
                           line.*figure, line.perStep});
    }
    return largestFirst(std::move(holders));
}

MemoryHistory::Peak peakOf(const TracedPeriod& period)
{
    const Profile& profile = *period.profile;
    return {.holders = holdersOf(profile, &LineMemory::atPeak),
            .roles = profile.roles,
            .otherBytes = std::max<std::int64_t>(period.peakOnDevice - profile.peak(), 0),
            .steps = profile.steps,
            .loop =
                profile.isCheckpointed ? MemoryHistory::Loop::Checkpointed : MemoryHistory::Loop::Unknown};
}

std::optional<SourceLine> mostGrown(const Profile& earlier, const Profile& later,
                                    std::int64_t LineMemory::*figure)
{
    std::optional<SourceLine> found;
    std::int64_t most = 0;
    for (const LineMemory& line : later.lines) {
        const auto before = std::find_if(earlier.lines.begin(), earlier.lines.end(),
                                         [&](const LineMemory& other) { return other.place == line.place; });
        if (const std::int64_t growth =
                line.*figure - (before == earlier.lines.end() ? 0 : (*before).*figure);
            growth > most) {
            most = growth;
            found = line.place;
        }
    }
    return found;
}

/// A list that is emptied after each epoch would pass for a leak among the batches, so epochs come first.
Leftovers leftoversOf(const std::vector<TracedPeriod>& periods, std::int64_t LineMemory::*figure)
{
    const bool hasEpochs = std::count_if(periods.begin(), periods.end(), [](const TracedPeriod& period) {
                               return period.end == TracedPeriod::End::Epoch;
                           }) >= 3;
    const bool isOfLosses = figure == &LineMemory::keptLosses;
    Leftovers leftovers{
        .unit = hasEpochs ? "an epoch" : "a traced batch", .isExact = isOfLosses, .isOfLosses = isOfLosses};
    std::vector<const Profile*> profiles;
    for (const TracedPeriod& period : periods) {
        if (period.end != (hasEpochs ? TracedPeriod::End::Epoch : TracedPeriod::End::Batch))
            continue;
        profiles.push_back(period.profile.get());
        leftovers.levels.push_back({hasEpochs ? period.epoch : static_cast<std::int32_t>(profiles.size()),
                                    period.profile->total(figure)});
    }
    if (profiles.size() > 1)
        leftovers.grewMost = mostGrown(*profiles[1], *profiles.back(), figure);
    return leftovers;
}

void addFindings(const Profile& profile, MemoryHistory& history)
{
    if (profile.keepers)
        history.keepers = profile.keepers;
    if (profile.capacity)
        history.capacity = profile.capacity;
    if (profile.searchUsed) {
        history.searchUsed = profile.searchUsed;
        history.searchDifference = profile.searchDifference;
    }
}

std::shared_ptr<const Profile> partOn(const std::string& device, const std::shared_ptr<const Profile>& whole)
{
    if (whole) {
        for (const Profile& other : whole->otherDevices) {
            if (other.device == device)
                return {whole, &other};
        }
    }
    return nullptr;
}

Run runOn(const std::string& device, const Run& whole)
{
    Run run;
    run.append(RunStart{.deviceId = device, .memory = device == "cpu" ? MemoryKind::Host : MemoryKind::Gpu});
    run.append(*whole.training());
    const auto appendEach = [&](const auto& periods) {
        for (auto period : periods) {
            period.profile = partOn(device, period.profile);
            if (!period.profile)
                continue;
            period.allocated = period.reserved = period.profile->total(&LineMemory::kept);
            period.peakAllocated = std::max(period.profile->peak(), period.allocated);
            run.append(std::move(period));
        }
    };
    appendEach(whole.batches());
    appendEach(whole.epochs());
    if (whole.end())
        run.append(RunEnd{.profile = partOn(device, whole.end()->profile)});
    return run;
}

} // namespace

void addTrace(const Run& run, MemoryHistory& history)
{
    const std::vector<TracedPeriod> periods = tracedPeriodsOf(run);
    const bool isOnHost = run.start()->memory == MemoryKind::Host;
    history.leftovers = {leftoversOf(periods, &LineMemory::kept),
                         leftoversOf(periods, &LineMemory::keptLosses)};
    if (!isOnHost)
        history.leftovers.push_back(leftAfterEpochs(run));

    std::int64_t highest = 0;
    for (const TracedPeriod& period : periods) {
        highest = std::max(highest, period.profile->peak());
        addFindings(*period.profile, history);
    }
    if (run.end() && run.end()->profile)
        addFindings(*run.end()->profile, history);
    if (periods.empty())
        return;

    const auto meritOf = [&](const TracedPeriod& period) {
        const Profile& profile = *period.profile;
        return std::tuple(period.end == TracedPeriod::End::Oom && history.oom,
                          profile.steps > 0 && profile.peak() > highest / 2, profile.peak());
    };
    history.peak = peakOf(
        *std::max_element(periods.begin(), periods.end(), [&](const TracedPeriod& a, const TracedPeriod& b) {
            return meritOf(a) < meritOf(b);
        }));
    history.holdersAtEnd = holdersOf(*periods.back().profile, &LineMemory::kept);
    if (!isOnHost)
        return;
    // A process is mostly its imports, which would hide the tensors.
    history.peakAllocated = highest;
    history.allocated = history.reserved = periods.back().profile->total(&LineMemory::kept);
    history.peakReserved = history.capacity ? history.capacity->peakReserved : highest;
}

std::vector<Run> otherDevicesOf(const Run& run)
{
    constexpr std::size_t mostDevices = 64;
    std::set<std::string> devices;
    for (const TracedPeriod& period : tracedPeriodsOf(run)) {
        for (const Profile& other : period.profile->otherDevices) {
            if (devices.size() < mostDevices)
                devices.insert(other.device);
        }
    }
    std::vector<Run> runs;
    runs.reserve(devices.size());
    for (const std::string& device : devices)
        runs.push_back(runOn(device, run));
    return runs;
}

} // namespace astarscope
