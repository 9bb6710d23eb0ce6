#include "ui/plot/charts/epoch_series.h"

namespace astarscope::ui {
namespace {

using Mark = Stroke::Mark;

EpochLine lineOf(const ChartRequest& request, const std::string& key, const QString& name,
                 const Stroke& stroke, std::optional<double> EpochEnd::*value, bool isUsualForSeveral)
{
    return {key,
            name,
            stroke,
            [value](const Run& run) { return epochSeries(run, value); },
            isUsualForSeveral,
            [&request](const Run&, const QPolygonF& points) {
                return request.runs.size() > 1 ? QString() : QString::number(points.back().y(), 'g', 3);
            }};
}

Chart buildLoss(const ChartRequest& request)
{
    const auto batches = [&](const Run& run) {
        return batchSeries(run, request, Keep::Mean, &BatchEnd::loss);
    };
    Chart chart{.x = epochAxisOf(request),
                .y = {.title = "Loss"},
                .emptyText = "The loss appears here after the first batch."};
    QPolygonF all{{0, 0}};
    bool hasEpochs = false;
    for (const Run* run : pointersTo(request.runs)) {
        all << (run->epochs().empty()
                    ? batches(*run)
                    : epochSeries(*run, &EpochEnd::loss) + epochSeries(*run, &EpochEnd::validationLoss));
        hasEpochs |= !run->epochs().empty();
    }
    const QRectF bounds = all.boundingRect();
    chart.y.limitTo(bounds.top(), bounds.bottom() + 0.25 * bounds.height());
    chart.y.limitTo(request.scales.yMin, request.scales.yMax);
    std::vector lines{lineOf(request, "training", "training", {.mark = Mark::Disc}, &EpochEnd::loss, true),
                      lineOf(request, "validation", "validation", {{}, 0.8, Qt::DashLine, Mark::Triangle},
                             &EpochEnd::validationLoss, true)};
    if (request.wants("batches", !hasEpochs)) // Their noise would leave no room for the labels.
        lines.push_back({"batches", "batches", {{}, 0.35}, batches});
    addEpochLines(chart, request, lines);
    return chart;
}

Chart buildScores(const ChartRequest& request)
{
    Chart chart{.x = epochAxisOf(request),
                .y = {.last = 100, .title = "Score", .unitName = "%"},
                .emptyText = "Scores appear here after the first epoch."};
    double best = 0;
    bool hasHmean = false;
    for (const Run* run : pointersTo(request.runs)) {
        for (const EpochEnd& epoch : run->epochs()) {
            best = std::max({best, epoch.hmean.value_or(0), epoch.opt.value_or(0), epoch.exp.value_or(0)});
            hasHmean |= epoch.hmean.has_value();
        }
    }
    chart.y.last = best < 40 ? 50 : 100;
    chart.y.limitTo(request.scales.yMin, request.scales.yMax);
    addEpochLines(
        chart, request,
        {lineOf(request, "hmean", "Hmean", {.mark = Mark::Disc}, &EpochEnd::hmean, true),
         lineOf(request, "opt", "Opt", {{}, 0.7, Qt::DashLine, Mark::Triangle}, &EpochEnd::opt, !hasHmean),
         lineOf(request, "exp", "Exp", {{}, 0.7, Qt::DotLine, Mark::Square}, &EpochEnd::exp, false)});
    return chart;
}

Chart buildChamfer(const ChartRequest& request)
{
    Chart chart{.x = epochAxisOf(request), .y = {.title = "Chamfer distance"}};
    double highest = 0;
    for (const Run* run : pointersTo(request.runs)) {
        for (const EpochEnd& epoch : run->epochs())
            highest = std::max(highest, epoch.chamfer.value_or(0));
    }
    chart.y.limitTo(0, highest > 0 ? 1.25 * highest : 1);
    chart.y.limitTo(request.scales.yMin, request.scales.yMax);
    addEpochLines(chart, request,
                  {lineOf(request, "chamfer", "validation", {.mark = Mark::Disc}, &EpochEnd::chamfer, true)});
    return chart;
}

} // namespace

ChartKind lossChart()
{
    return {"loss",
            "Loss",
            ChartKind::Along::Epochs,
            false,
            {"training", "validation", "batches"},
            buildLoss,
            [](const Run& run) { return !run.epochs().empty() || !run.batches().empty(); },
            "the training finished no batch, so there is no loss to plot"};
}

ChartKind scoreChart()
{
    return {"loss",
            "Scores",
            ChartKind::Along::Epochs,
            false,
            {"hmean", "opt", "exp"},
            buildScores,
            [](const Run& run) {
                return !run.epochs().empty() &&
                       (run.epochs().back().hmean || run.epochs().back().opt || run.epochs().back().exp);
            },
            "the training has no scores to plot"};
}

ChartKind chamferChart()
{
    return {"loss",
            "From the demonstrations",
            ChartKind::Along::Epochs,
            false,
            {"chamfer"},
            buildChamfer,
            [](const Run& run) { return !run.epochs().empty() && run.epochs().back().chamfer; },
            "the training is not on pictures"};
}

} // namespace astarscope::ui
