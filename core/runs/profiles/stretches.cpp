#include "core/runs/profiles/stretches.h"

#include "core/base/text.h"
#include "core/runs/profiles/retention.h"

#include <algorithm>
#include <map>

namespace astarscope {
namespace {

using Along = LineTimeline::Along;

/// The search that the stretch ran, unless its loop is plainly another.
const Run* detailOf(const Run& training, const Stretch& stretch)
{
    const auto isItsSearch = [&](const std::shared_ptr<const Run>& detail) {
        const DetailStart& origin = *detail->origin();
        return origin.epoch == stretch.epoch && origin.batch == stretch.batch &&
               (origin.reason == DetailReason::OutOfMemory) == (stretch.end == Stretch::End::Oom) &&
               stretch.profile->steps <= detail->forwardSteps();
    };
    const auto found = std::find_if(training.details().rbegin(), training.details().rend(), isItsSearch);
    return found == training.details().rend() ? nullptr : found->get();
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

std::int64_t peakOf(const Stretch& stretch)
{
    return stretch.profile->total(&LineMemory::atPeak);
}

/// Null if none matches.
const Stretch* mostTelling(const Run& training, const std::vector<Stretch>& stretches,
                           const StretchChoice& choice)
{
    std::vector<const Stretch*> matches;
    std::int64_t highest = 0;
    for (const Stretch& stretch : stretches) {
        if ((choice.epoch == 0 || choice.epoch == stretch.epoch) &&
            (choice.batch == 0 || choice.batch == stretch.batch) &&
            choice.end.value_or(stretch.end) == stretch.end) {
            matches.push_back(&stretch);
            highest = std::max(highest, peakOf(stretch));
        }
    }
    // Among peaks that are nearly alike, one with a map tells more.
    const auto meritOf = [&](const Stretch* stretch) {
        const bool isNearPeak = peakOf(*stretch) >= highest - highest / 10;
        return std::tuple(stretch->end == Stretch::End::Oom, isNearPeak && detailOf(training, *stretch),
                          peakOf(*stretch));
    };
    const auto best =
        std::max_element(matches.begin(), matches.end(),
                         [&](const Stretch* a, const Stretch* b) { return meritOf(a) < meritOf(b); });
    return best == matches.end() ? nullptr : *best;
}

/// All batches if a run piles memory up, and otherwise the batch of the highest peak among the runs.
StretchChoice usualChoice(std::span<const Run* const> runs)
{
    StretchChoice choice;
    std::pair<bool, std::int64_t> worst{false, -1};
    for (const Run* run : runs) {
        if (retainingLine(*run) != nullptr)
            return {.isOfAll = true};
        const std::vector<Stretch> stretches = stretchesOf(*run);
        const Stretch* const own = mostTelling(*run, stretches, {});
        if (own && std::pair(own->end == Stretch::End::Oom, peakOf(*own)) > worst) {
            worst = {own->end == Stretch::End::Oom, peakOf(*own)};
            choice = {.epoch = own->epoch, .batch = own->batch};
        }
    }
    return choice;
}

Run runAlongSteps(const Run& training, const Stretch& stretch)
{
    const Profile& profile = *stretch.profile;
    const Run* const detail = detailOf(training, stretch);
    // The sparse search is one operation, so no line changes with its steps.
    const bool takesSearchSteps = profile.steps == 0 && detail && stretch.end != Stretch::End::Oom;
    LineTimeline timeline{.along = Along::Steps,
                          .lastPosition = takesSearchSteps ? detail->forwardSteps() : profile.steps,
                          .otherBytes = std::max<std::int64_t>(stretch.peakOnDevice - peakOf(stretch), 0),
                          .stretch = stretch.place()};
    for (const LineMemory& line : profile.lines)
        timeline.lines.push_back({line.place, seriesOf(line), line.perStep});
    timeline.rankLines();
    timeline.total = sumOf(timeline.lines);
    if (stretch.end == Stretch::End::Oom)
        timeline.marks.push_back(markOf(*training.oom(), timeline.lastPosition));
    return Run::along(std::make_shared<LineTimeline>(std::move(timeline)), *training.start(), detail);
}

Run runAlongBatches(const Run& training, const std::vector<Stretch>& stretches)
{
    LineTimeline timeline{.along = Along::Batches, .positionNames = {"the start"}};
    std::map<std::pair<std::string, std::int32_t>, LineTimeline::Line> lines;
    const auto lineAt = [&](const SourceLine& place) -> LineTimeline::Line& {
        return lines.try_emplace({place.file, place.line}, LineTimeline::Line{place}).first->second;
    };
    const Profile* previous = nullptr;
    for (const Stretch& stretch : stretches) {
        const std::int32_t position = ++timeline.lastPosition;
        const auto count = [&](const Profile& profile, int sign) {
            for (const LineMemory& line : profile.lines)
                lineAt(line.place).bytes.add(position, sign * line.kept);
            timeline.total.add(position, sign * profile.total(&LineMemory::kept));
            timeline.ceiling.add(position, sign * profile.total(&LineMemory::atPeak));
        };
        if (previous)
            count(*previous, -1);
        previous = stretch.profile.get();
        count(*previous, +1);
        timeline.positionNames.push_back(stretch.name());
        if (stretch.end == Stretch::End::Oom)
            timeline.marks.push_back(markOf(*training.oom(), position));
    }
    for (auto& [place, line] : lines)
        timeline.lines.push_back(std::move(line));
    timeline.rankLines();
    return Run::along(std::make_shared<LineTimeline>(std::move(timeline)), *training.start());
}

} // namespace

std::string Stretch::place() const
{
    return concat("epoch ", epoch, end == End::Epoch ? ", after its batches" : concat(", batch ", batch));
}

std::string Stretch::name() const
{
    return place() + (end == End::Oom ? ", out of memory" : "");
}

std::vector<Stretch> stretchesOf(const Run& training)
{
    std::vector<Stretch> stretches;
    std::map<std::int32_t, std::int32_t> lastBatchOf;
    for (const BatchEnd& batch : training.batches()) {
        lastBatchOf[batch.epoch] = std::min(batch.batch, std::numeric_limits<std::int32_t>::max() - 1);
        stretches.push_back(
            {batch.epoch, batch.batch, Stretch::End::Batch, batch.profile, batch.peakAllocated});
    }
    for (const EpochEnd& epoch : training.epochs())
        stretches.push_back({epoch.epoch, lastBatchOf[epoch.epoch] + 1, Stretch::End::Epoch, epoch.profile,
                             epoch.peakAllocated});
    if (const std::optional<OomEvent>& oom = training.oom())
        stretches.push_back({oom->report.stamp.epoch, oom->report.stamp.batch, Stretch::End::Oom,
                             oom->profile, oom->report.allocated});
    std::erase_if(stretches, [](const Stretch& stretch) {
        return !stretch.profile || (stretch.end == Stretch::End::Oom && stretch.profile->lines.empty());
    });
    std::sort(stretches.begin(), stretches.end(), [](const Stretch& a, const Stretch& b) {
        return std::tie(a.epoch, a.batch, a.end) < std::tie(b.epoch, b.batch, b.end);
    });
    return stretches;
}

std::vector<std::shared_ptr<const Run>> linesOf(std::span<const Run* const> runs, StretchChoice choice)
{
    const bool isUsual = choice == StretchChoice{};
    if (isUsual)
        choice = usualChoice(runs);
    std::vector<std::shared_ptr<const Run>> all;
    for (const Run* run : runs) {
        const std::vector<Stretch> stretches = stretchesOf(*run);
        const Stretch* shown = mostTelling(*run, stretches, {});
        if (!shown) {
            all.emplace_back();
            continue;
        }
        const bool keepsItsOom = isUsual && shown->end == Stretch::End::Oom;
        for (const StretchChoice& closer :
             {StretchChoice{.epoch = choice.epoch, .batch = choice.batch}, choice}) {
            if (const Stretch* const match = mostTelling(*run, stretches, closer); match && !keepsItsOom)
                shown = match;
        }
        all.push_back(std::make_shared<Run>(choice.isOfAll ? runAlongBatches(*run, stretches)
                                                           : runAlongSteps(*run, *shown)));
    }
    return all;
}

} // namespace astarscope
