#include "core/profiler/sources/traced_periods.h"

#include "core/base/text.h"
#include "core/profiler/explanation.h"

#include <algorithm>
#include <map>

namespace astarscope {
namespace {

using Along = LineTimeline::Along;

/// The search that the period ran, unless its loop is plainly another.
const Run* keptSearchOf(const Run& training, const TracedPeriod& period)
{
    const auto isItsSearch = [&](const std::shared_ptr<const Run>& detail) {
        const KeptSearchStart& origin = *detail->origin();
        return origin.epoch == period.epoch && origin.batch == period.batch &&
               (origin.reason == KeptSearchReason::OutOfMemory) == (period.end == TracedPeriod::End::Oom) &&
               period.profile->steps <= detail->forwardSteps();
    };
    const auto found =
        std::find_if(training.keptSearches().rbegin(), training.keptSearches().rend(), isItsSearch);
    return found == training.keptSearches().rend() ? nullptr : found->get();
}

ByteSeries seriesOf(const LineMemory& line)
{
    ByteSeries series{.isStepped = false};
    for (std::size_t index = 0; index < line.byStep.size(); index += 2)
        series.points.push_back({static_cast<std::int32_t>(line.byStep[index]), line.byStep[index + 1]});
    if (series.points.empty())
        series.points.push_back({0, line.atPeak});
    return series;
}

ByteSeries sumOf(const std::vector<LineTimeline::Line>& lines)
{
    std::vector<std::int32_t> corners;
    for (const LineTimeline::Line& line : lines) {
        for (const ByteSeries::Level& point : line.bytes.points)
            corners.push_back(point.position);
    }
    std::sort(corners.begin(), corners.end());
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());

    constexpr std::size_t mostCorners = 50'000; // More than a tracer's lines have together.
    const std::size_t stride = corners.size() / mostCorners + 1;
    ByteSeries sum{.isStepped = false};
    for (std::size_t index = (corners.size() - 1) % stride; index < corners.size(); index += stride) {
        ByteSeries::Level& point = sum.points.emplace_back(ByteSeries::Level{corners[index]});
        for (const LineTimeline::Line& line : lines)
            point.bytes += line.bytes.at(point.position);
    }
    return sum;
}

LineTimeline::Mark markOf(const OomEvent& oom, std::int32_t position)
{
    return {position, position, true, oom.message, oom.profile->traceback};
}

std::int64_t peakOf(const TracedPeriod& period)
{
    return period.profile->total(&LineMemory::atPeak);
}

/// Null if none matches.
const TracedPeriod* mostTelling(const Run& training, const std::vector<TracedPeriod>& periods,
                                const PeriodChoice& choice)
{
    std::vector<const TracedPeriod*> matches;
    std::int64_t highest = 0;
    for (const TracedPeriod& period : periods) {
        if ((choice.epoch == 0 || choice.epoch == period.epoch) &&
            (choice.batch == 0 || choice.batch == period.batch) &&
            choice.end.value_or(period.end) == period.end) {
            matches.push_back(&period);
            highest = std::max(highest, peakOf(period));
        }
    }
    // Among peaks that are nearly alike, one with a map tells more.
    const auto meritOf = [&](const TracedPeriod* period) {
        const bool isNearPeak = peakOf(*period) >= highest - highest / 10;
        return std::tuple(period->end == TracedPeriod::End::Oom,
                          isNearPeak && keptSearchOf(training, *period), peakOf(*period));
    };
    const auto best =
        std::max_element(matches.begin(), matches.end(), [&](const TracedPeriod* a, const TracedPeriod* b) {
            return meritOf(a) < meritOf(b);
        });
    return best == matches.end() ? nullptr : *best;
}

/// All batches if a run piles memory up, and otherwise the batch of the highest peak among the runs.
PeriodChoice usualChoice(std::span<const Run* const> runs)
{
    PeriodChoice choice;
    std::pair<bool, std::int64_t> worst{false, -1};
    for (const Run* run : runs) {
        const std::vector<TracedPeriod> periods = tracedPeriodsOf(*run);
        if (periods.empty()) // Such as a snapshot, which takes long to explain.
            continue;
        if (!run->oom() && explain(*run).verdict.name == "retention")
            return {.isOfAll = true};
        const TracedPeriod* const own = mostTelling(*run, periods, {});
        if (own && std::pair(own->end == TracedPeriod::End::Oom, peakOf(*own)) > worst) {
            worst = {own->end == TracedPeriod::End::Oom, peakOf(*own)};
            choice = {.epoch = own->epoch, .batch = own->batch};
        }
    }
    return choice;
}

Run runAlongSteps(const Run& training, const TracedPeriod& period)
{
    const Profile& profile = *period.profile;
    const Run* const detail = keptSearchOf(training, period);
    // The sparse search is one operation, so no line changes with its steps.
    const bool takesSearchSteps = profile.steps == 0 && detail && period.end != TracedPeriod::End::Oom;
    LineTimeline timeline{.along = Along::Steps,
                          .lastPosition = takesSearchSteps ? detail->forwardSteps() : profile.steps,
                          .otherBytes = std::max<std::int64_t>(period.peakOnDevice - profile.peak(), 0),
                          .period = period.place()};
    for (const LineMemory& line : profile.lines)
        timeline.lines.push_back({line.place, seriesOf(line), line.perStep});
    timeline.rankLines();
    timeline.total = sumOf(timeline.lines);
    if (period.end == TracedPeriod::End::Oom)
        timeline.marks.push_back(markOf(*training.oom(), timeline.lastPosition));
    return Run::ofLines(std::make_shared<LineTimeline>(timeline), timeline.lastPosition, *training.start(),
                        detail);
}

Run runAlongBatches(const Run& training, const std::vector<TracedPeriod>& periods)
{
    LineTimeline timeline{.along = Along::Batches, .positionNames = {"the start"}};
    std::map<std::pair<std::string, std::int32_t>, LineTimeline::Line> lines;
    const auto lineAt = [&](const SourceLine& place) -> LineTimeline::Line& {
        return lines.try_emplace({place.file, place.line}, LineTimeline::Line{place}).first->second;
    };
    const Profile* previous = nullptr;
    for (const TracedPeriod& period : periods) {
        const std::int32_t position = ++timeline.lastPosition;
        const auto count = [&](const Profile& profile, int sign) {
            for (const LineMemory& line : profile.lines)
                lineAt(line.place).bytes.add(position, sign * line.kept);
            timeline.total.add(position, sign * profile.total(&LineMemory::kept));
            timeline.ceiling.add(position, sign * profile.total(&LineMemory::atPeak));
        };
        if (previous)
            count(*previous, -1);
        previous = period.profile.get();
        count(*previous, +1);
        timeline.positionNames.push_back(period.name());
        if (period.end == TracedPeriod::End::Oom)
            timeline.marks.push_back(markOf(*training.oom(), position));
    }
    for (auto& [place, line] : lines)
        timeline.lines.push_back(std::move(line));
    timeline.rankLines();
    return Run::ofLines(std::make_shared<LineTimeline>(timeline), timeline.lastPosition, *training.start());
}

} // namespace

std::string TracedPeriod::place() const
{
    return concat("epoch ", epoch, end == End::Epoch ? ", after its batches" : concat(", batch ", batch));
}

std::string TracedPeriod::name() const
{
    return place() + (end == End::Oom ? ", out of memory" : "");
}

std::vector<TracedPeriod> tracedPeriodsOf(const Run& training)
{
    std::vector<TracedPeriod> periods;
    std::map<std::int32_t, std::int32_t> lastBatchOf;
    for (const BatchEnd& batch : training.batches()) {
        lastBatchOf[batch.epoch] = std::min(batch.batch, std::numeric_limits<std::int32_t>::max() - 1);
        periods.push_back(
            {batch.epoch, batch.batch, TracedPeriod::End::Batch, batch.profile, batch.peakAllocated});
    }
    for (const EpochEnd& epoch : training.epochs())
        periods.push_back({epoch.epoch, lastBatchOf[epoch.epoch] + 1, TracedPeriod::End::Epoch, epoch.profile,
                           epoch.peakAllocated});
    if (const std::optional<OomEvent>& oom = training.oom())
        periods.push_back({oom->report.stamp.epoch, oom->report.stamp.batch, TracedPeriod::End::Oom,
                           oom->profile, oom->report.allocated});
    std::erase_if(periods, [](const TracedPeriod& period) {
        return !period.profile || (period.end == TracedPeriod::End::Oom && period.profile->lines.empty());
    });
    std::sort(periods.begin(), periods.end(), [](const TracedPeriod& a, const TracedPeriod& b) {
        return std::tie(a.epoch, a.batch, a.end) < std::tie(b.epoch, b.batch, b.end);
    });
    return periods;
}

std::vector<std::shared_ptr<const Run>> linesOf(std::span<const Run* const> runs, PeriodChoice choice)
{
    const bool isUsual = choice == PeriodChoice{};
    if (isUsual)
        choice = usualChoice(runs);
    std::vector<std::shared_ptr<const Run>> all;
    for (const Run* run : runs) {
        const std::vector<TracedPeriod> periods = tracedPeriodsOf(*run);
        const TracedPeriod* shown = mostTelling(*run, periods, {});
        if (!shown) {
            all.emplace_back();
            continue;
        }
        const bool keepsItsOom = isUsual && shown->end == TracedPeriod::End::Oom;
        for (const PeriodChoice& closer :
             {PeriodChoice{.epoch = choice.epoch, .batch = choice.batch}, choice}) {
            if (const TracedPeriod* const match = mostTelling(*run, periods, closer); match && !keepsItsOom)
                shown = match;
        }
        all.push_back(std::make_shared<Run>(choice.isOfAll ? runAlongBatches(*run, periods)
                                                           : runAlongSteps(*run, *shown)));
    }
    return all;
}

} // namespace astarscope
