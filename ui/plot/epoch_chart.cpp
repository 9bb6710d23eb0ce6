#include "ui/plot/epoch_chart.h"

#include "ui/common/wording.h"
#include "ui/plot/chart_frame.h"
#include "ui/widgets/palette.h"

#include <cmath>

namespace astarscope::ui {
namespace {

using Shape = ChartFrame::Shape;

StepAxis epochAxisOf(const Runs& trainings)
{
    std::int32_t last = 2;
    for (const Run* run : trainings) {
        last = std::max({last, run->epochs().empty() ? 0 : run->epochs().back().epoch,
                         run->batches().empty() ? 0 : run->batches().back().epoch,
                         run->oom() ? run->oom()->report.stamp.epoch : 0});
    }
    return {.last = last + std::max(0.4, 0.03 * last), .title = "Epoch"};
}

/// What a column of the plot shows of the batches that share it.
enum class Keep { Highest, Mean };

/// An epoch's batches lie between its number and the one before.
template <class ValueOf>
QPolygonF batchSeries(const Run& run, const ChartFrame& frame, Keep keep, ValueOf valueOf)
{
    const double columnsPerEpoch = frame.look().size.width() / 2.0 / frame.steps().last;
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

template <class Value>
QPolygonF epochSeries(const Run& run, Value EpochEnd::*member)
{
    QPolygonF points;
    for (const EpochEnd& epoch : run.epochs()) {
        const double value = std::optional<double>(epoch.*member).value_or(NAN);
        if (std::isfinite(value))
            points << QPointF(epoch.epoch, value);
    }
    return points;
}

/// Calls `add(run, prefix, colour)`, with a prefix for the names of its lines.
template <class Add>
void forEachTraining(const Runs& trainings, const ChartLook& look, Add add)
{
    const QStringList names = nameTrainings(trainings);
    for (int index = 0; index < names.size(); ++index)
        add(*trainings[index], names.size() > 1 ? names[index] + ": " : QString(),
            colours::ofSeries(index, look.paper));
}

/// One for each epoch in which memory ran out.
void addOomMarks(ChartFrame& frame, const Run& run)
{
    std::map<std::int32_t, int> splits;
    for (const RunEvent& event : run.events()) {
        if (event.kind == EventKind::OutOfMemory || event.kind == EventKind::Split)
            splits[event.epoch] += event.kind == EventKind::Split ? 1 : 0;
    }
    for (const auto& [epoch, count] : splits) {
        const bool isFatal = run.oom()->splitInto == 0 && run.oom()->report.stamp.epoch == epoch;
        frame.addOomMark({1.0 * epoch, static_cast<double>(run.start()->budget)},
                         textOf(count > 0 ? counted(count, "split") : "",
                                count > 0 && isFatal ? ", then " : "", isFatal ? "out of memory" : ""));
    }
}

void addNamedLine(ChartFrame& frame, const QString& name, const QPolygonF& points, const QPen& pen,
                  Shape shape)
{
    if (!points.isEmpty())
        frame.addToLegend(frame.addLine(points, pen, shape), name);
}

} // namespace

double buildEpochChart(QCustomPlot& plot, const Runs& trainings, bool logMemory, const ChartLook& look)
{
    MemoryExtent extent;
    for (const Run* run : trainings) {
        std::int64_t peak = 0;
        for (const EpochEnd& epoch : run->epochs())
            peak = std::max({peak, epoch.peakAllocated, epoch.reserved});
        if (!run->batches().empty())
            peak = std::max({peak, run->batches().back().peakAllocated, run->batches().back().reserved});
        extent.include(run->epochs().empty() ? peak : run->epochs().front().allocated, peak,
                       run->start()->budget, run->start()->memory, logMemory || run->oom());
    }
    ChartFrame frame(plot, epochAxisOf(trainings), extent.axis(logMemory), look);
    forEachTraining(trainings, look, [&](const Run& run, const QString& prefix, const QColor& colour) {
        const QPolygonF held = epochSeries(run, &EpochEnd::allocated);
        addNamedLine(frame, prefix + "peak", epochSeries(run, &EpochEnd::peakAllocated),
                     QPen(colour, look.lineWidth, Qt::DashLine), Shape::Triangles);
        addNamedLine(frame, prefix + "held at the end", held, QPen(colour, look.lineWidth), Shape::Discs);
        const QPolygonF reserved =
            batchSeries(run, frame, Keep::Highest, [](const BatchEnd& batch) { return batch.reserved; });
        addNamedLine(frame, prefix + "reserved",
                     reserved.isEmpty() ? epochSeries(run, &EpochEnd::reserved) : reserved,
                     QPen(colour, look.lineWidth / 2.5), Shape::Straight);
        frame.addBudget(run.start()->budget);
        addOomMarks(frame, run);
        if (!held.isEmpty())
            frame.addLabel({prefix + textOf(formatBytes(run.epochs().back().allocated), " held"), held.back(),
                            held.back().y() < frame.values().highest / 3 ? Qt::AlignTop | Qt::AlignLeft
                                                                         : Qt::AlignBottom | Qt::AlignRight,
                            colour});
    });
    frame.finish();
    return frame.values().unit;
}

void buildLossChart(QCustomPlot& plot, const Runs& trainings, const ChartLook& look)
{
    QRectF bounds;
    for (const Run* run : trainings) {
        QPolygonF points = epochSeries(*run, &EpochEnd::loss) + epochSeries(*run, &EpochEnd::validationLoss);
        for (const BatchEnd& batch : run->batches()) {
            if (run->epochs().empty() && batch.loss && std::isfinite(*batch.loss))
                points << QPointF(0, *batch.loss);
        }
        points << bounds.topLeft() << bounds.bottomRight();
        bounds = points.boundingRect();
    }
    const double highest = bounds.bottom() > bounds.top() ? bounds.bottom() + 0.4 * bounds.height() : 1;
    ChartFrame frame(plot, epochAxisOf(trainings),
                     {.lowest = bounds.top(), .highest = highest, .title = "Loss"}, look);
    forEachTraining(trainings, look, [&](const Run& run, const QString& prefix, const QColor& colour) {
        QColor faint = colour;
        faint.setAlpha(70);
        addNamedLine(frame, prefix + "batches",
                     batchSeries(run, frame, Keep::Mean, std::mem_fn(&BatchEnd::loss)),
                     QPen(faint, look.lineWidth / 2), Shape::Straight);
        addNamedLine(frame, prefix + "training", epochSeries(run, &EpochEnd::loss),
                     QPen(colour, look.lineWidth), Shape::Discs);
        addNamedLine(frame, prefix + "validation", epochSeries(run, &EpochEnd::validationLoss),
                     QPen(trainings.size() > 1 ? colour : colours::ofSeries(1, look.paper), look.lineWidth,
                          Qt::DashLine),
                     Shape::Triangles);
    });
    frame.finish();
}

void buildScoreChart(QCustomPlot& plot, const Runs& trainings, const ChartLook& look)
{
    ChartFrame frame(plot, epochAxisOf(trainings), {.highest = 100, .title = "Score (%)"}, look);
    forEachTraining(trainings, look, [&](const Run& run, const QString& prefix, const QColor& colour) {
        const auto pen = [&](std::size_t series, Qt::PenStyle style) {
            return QPen(trainings.size() > 1 ? colour : colours::ofSeries(series, look.paper), look.lineWidth,
                        style);
        };
        addNamedLine(frame, prefix + "Opt", epochSeries(run, &EpochEnd::opt), pen(1, Qt::DashLine),
                     Shape::Triangles);
        addNamedLine(frame, prefix + "Exp", epochSeries(run, &EpochEnd::exp), pen(2, Qt::DotLine),
                     Shape::Squares);
        addNamedLine(frame, prefix + "Hmean", epochSeries(run, &EpochEnd::hmean), pen(0, Qt::SolidLine),
                     Shape::Discs);
    });
    frame.finish();
}

} // namespace astarscope::ui
