#include "ui/plot/charts/epoch_series.h"

#include "ui/plot/charts/chart_parts.h"

#include <cmath>

namespace astarscope::ui {
namespace {

/// Trainings with one seed and one recipe have the same losses, so an earlier line is widened to show at the
/// sides.
void addKeepingTwinsInSight(Chart& chart, Curve curve)
{
    for (Curve& earlier : chart.curves) {
        const qsizetype shared = std::min(earlier.points.size(), curve.points.size());
        if (earlier.stroke.colour != curve.stroke.colour && !earlier.stroke.isArea &&
            earlier.points.first(shared) == curve.points.first(shared))
            earlier.stroke.weight += 1.4;
    }
    chart.curves.push_back(std::move(curve));
}

Label labelOf(const Chart& chart, const ChartRequest& request, const NamedRun& run, const EpochLine& line,
              const Curve& curve)
{
    const QString figure = line.figure ? line.figure(*run.run, curve.points) : QString();
    const QString what = line.name + ' ' + figure;
    const QPolygonF anchors = anchorsAlong(chart, curve.points);
    constexpr Qt::Alignment side = Qt::AlignTop | Qt::AlignLeft;
    // Its figure is the last epoch's, so it must stand there. The legend has its name already.
    if (request.runs.size() == 1)
        return {{what, what.section('\n', 0, 0), line.name},
                anchors.first(1),
                curve.stroke.colour,
                side,
                Stroke{}};
    const QString name = nameIn(request, run);
    const QString whole = figure.isEmpty() ? name : name + ": " + what;
    return {{whole, whole.section('\n', 0, 0), name}, anchors, curve.stroke.colour, side, curve.stroke};
}

} // namespace

Axis epochAxisOf(const ChartRequest& request)
{
    std::int32_t last = 2;
    for (const Run* run : pointersTo(request.runs)) {
        last = std::max({last, run->epochs().empty() ? 0 : run->epochs().back().epoch,
                         run->batches().empty() ? 0 : run->batches().back().epoch,
                         run->oom() ? run->oom()->report.stamp.epoch : 0});
        constexpr std::int32_t mostAhead = 20; // Room for what is to come, so that the axis holds still.
        if (request.isLive && !run->end())
            last = std::max(last, std::min(run->training()->epochs, (last / mostAhead + 1) * mostAhead));
    }
    Axis axis{.last = last + std::max(0.3, 0.03 * last), .title = "Epoch", .isWhole = true};
    axis.limitTo(request.scales.xMin, request.scales.xMax);
    return axis;
}

QPolygonF epochSeries(const Run& run, const std::function<std::optional<double>(const EpochEnd&)>& valueOf)
{
    QPolygonF points;
    for (const EpochEnd& epoch : run.epochs()) {
        if (const double value = valueOf(epoch).value_or(NAN); std::isfinite(value))
            points << QPointF(epoch.epoch, value);
    }
    return points;
}

QPolygonF batchSeries(const Run& run, const ChartRequest& request, Keep keep,
                      const std::function<std::optional<double>(const BatchEnd&)>& valueOf)
{
    const double columnsPerEpoch = request.look.size.width() / 2.0 / epochAxisOf(request).last;
    const auto columnOf = [&](QPointF point) { return std::floor(point.x() * columnsPerEpoch); };
    const std::vector<BatchEnd>& batches = run.batches();
    QPolygonF points;
    int inColumn = 0;
    for (auto first = batches.begin(); first != batches.end();) {
        const auto end = std::partition_point(
            first, batches.end(), [&](const BatchEnd& batch) { return batch.epoch == first->epoch; });
        const double count = std::max(end[-1].batches, end[-1].batch);
        for (; first != end; ++first) {
            const std::optional<double> value = valueOf(*first);
            const QPointF point(first->epoch - 1 + first->batch / count, value.value_or(NAN));
            if (!std::isfinite(point.y()))
                continue;
            if (points.isEmpty() || columnOf(points.back()) != columnOf(point)) {
                points << point;
                inColumn = 0;
            }
            double& kept = points.back().ry();
            kept = keep == Keep::Highest ? std::max(kept, point.y()) : kept + (point.y() - kept) / ++inColumn;
        }
    }
    return points;
}

void addEpochLines(Chart& chart, const ChartRequest& request, const std::vector<EpochLine>& lines)
{
    const bool areSeveral = request.runs.size() > 1;
    std::set<const NamedRun*> labelled;
    std::vector<LegendEntry> kinds;
    for (const EpochLine& line : lines) {
        bool isDrawn = false;
        for (const NamedRun& each : request.runs) {
            Curve curve{request.wants(line.key, !areSeveral || line.isUsualForSeveral)
                            ? line.points(*each.run)
                            : QPolygonF(),
                        line.stroke};
            if (curve.points.isEmpty())
                continue;
            isDrawn = true;
            curve.stroke.colour = colourIn(request, each);
            if (areSeveral ? labelled.insert(&each).second : line.figure != nullptr)
                chart.labels.push_back(labelOf(chart, request, each, line, curve));
            addKeepingTwinsInSight(chart, std::move(curve));
        }
        if (isDrawn) {
            kinds.push_back({line.name, line.stroke});
            kinds.back().stroke.colour = sharedColourIn(request);
        }
    }
    chart.legend.insert(chart.legend.begin(), kinds.begin(), kinds.end());
}

} // namespace astarscope::ui
