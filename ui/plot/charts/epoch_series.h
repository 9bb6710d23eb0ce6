#pragma once

#include "ui/plot/charts/chart_kinds.h"

namespace astarscope::ui {

Axis epochAxisOf(const ChartRequest& request);

/// Epochs that lack the value are left out.
QPolygonF epochSeries(const Run& run, const std::function<std::optional<double>(const EpochEnd&)>& valueOf);

/// What a column of the plot shows of the batches that share it.
enum class Keep { Highest, Mean };

/// An epoch's batches lie between its number and the one before.
QPolygonF batchSeries(const Run& run, const ChartRequest& request, Keep keep,
                      const std::function<std::optional<double>(const BatchEnd&)>& valueOf);

/// A line that each training has.
struct EpochLine {
    std::string key; ///< For `--series`.
    QString name;
    Stroke stroke; ///< Without its colour.
    std::function<QPolygonF(const Run&)> points;
    bool isUsualForSeveral = true;
    /// What its label says after the name.
    std::function<QString(const Run&, const QPolygonF&)> figure;
};

/// Draws those that are wanted. A lone training's are each labelled. Of several, the first line of each has
/// the training's name, and the legend tells the kinds of line apart.
void addEpochLines(Chart& chart, const ChartRequest& request, const std::vector<EpochLine>& lines);

} // namespace astarscope::ui
