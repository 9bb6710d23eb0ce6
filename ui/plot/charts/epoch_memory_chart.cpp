#include "core/profiler/training_verdict.h"
#include "ui/common/wording.h"
#include "ui/plot/charts/chart_parts.h"
#include "ui/plot/charts/epoch_series.h"

#include <map>

namespace astarscope::ui {
namespace {

using Mark = Stroke::Mark;

QString growthOf(const Run& run)
{
    const std::optional<std::int64_t> retained = retainedPerEpoch(run);
    return retained ? '\n' + signedBytes(*retained) + " an epoch" : QString();
}

/// A mark for each epoch in which memory ran out. Words go with the one that ended the run, and the first
/// split.
void addOomMarks(Chart& chart, const Colours& theme, const Run& run)
{
    std::map<std::int32_t, int> splits;
    for (const RunEvent& event : run.events()) {
        if (event.kind == EventKind::OutOfMemory || event.kind == EventKind::Split)
            splits[event.epoch] += event.kind == EventKind::Split ? 1 : 0;
    }
    for (const auto& [epoch, count] : splits) {
        const QPointF place(epoch, static_cast<double>(run.start()->budget));
        const bool isFatal = run.oom()->splitInto == 0 && run.oom()->report.stamp.epoch == epoch;
        addOomMark(chart, theme, place);
        if (isFatal || epoch == splits.begin()->first)
            chart.labels.insert(chart.labels.begin(),
                                {{isFatal ? "out of memory" : textOf(counted(count, "split"))},
                                 QPolygonF{place},
                                 theme.failure,
                                 Qt::AlignTop,
                                 Stroke{theme.failure, 1, Qt::NoPen, Mark::Cross}});
    }
}

Chart build(const ChartRequest& request)
{
    MemoryExtent extent;
    for (const Run* run : pointersTo(request.runs)) {
        std::int64_t peak =
            std::max(peakOfTraining(*run), run->batches().empty() ? 0 : run->batches().back().reserved);
        for (const EpochEnd& epoch : run->epochs())
            peak = std::max(peak, epoch.reserved);
        extent.include(*run->start(), run->epochs().empty() ? peak : run->epochs().front().allocated, peak,
                       request.wants("budget") && (request.scales.logMemory || run->oom()));
    }
    Chart chart{.x = epochAxisOf(request),
                .y = extent.axis(request.scales),
                .emptyText = "Memory appears here after the first batch."};
    if (request.runs.size() == 1 && request.runs.front().run->epochs().size() > 1 &&
        request.wants("owners")) {
        std::vector<std::pair<double, OwnerBytes>> owners;
        for (const EpochEnd& epoch : request.runs.front().run->epochs())
            owners.emplace_back(epoch.epoch, epoch.byOwner);
        addOwnerStack(chart, *request.look.colours, owners, false);
    }
    const bool areSeveral = request.runs.size() > 1;
    const auto reserved = [&](const Run& run) {
        return run.batches().empty() ? epochSeries(run, &EpochEnd::reserved)
                                     : batchSeries(run, request, Keep::Highest, &BatchEnd::reserved);
    };
    addEpochLines(chart, request,
                  {{"peak",
                    "peak",
                    {{}, 0.8, Qt::DashLine, Mark::Triangle},
                    [](const Run& run) { return epochSeries(run, &EpochEnd::peakAllocated); },
                    true,
                    [&](const Run& run, const QPolygonF&) {
                        return textOf(formatBytes(peakOfTraining(run))) +
                               (areSeveral ? growthOf(run) : QString());
                    }},
                   {"held",
                    "held at the end",
                    {.mark = Mark::Disc},
                    [](const Run& run) { return epochSeries(run, &EpochEnd::allocated); },
                    true,
                    [](const Run& run, const QPolygonF&) {
                        return textOf(formatBytes(run.epochs().back().allocated)) + growthOf(run);
                    }},
                   {"reserved", "reserved", {{}, 0.55}, reserved, false}});
    for (const Run* run : pointersTo(request.runs))
        addOomMarks(chart, *request.look.colours, *run);
    if (!chart.curves.empty())
        addBudgets(chart, request);
    return chart;
}

} // namespace

ChartKind epochMemoryChart()
{
    return {"epochs",
            "Memory per epoch",
            ChartKind::Along::Epochs,
            true,
            {"peak", "held", "reserved", "owners", "budget"},
            build,
            [](const Run&) { return true; }};
}

} // namespace astarscope::ui
