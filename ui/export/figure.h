#pragma once

#include "ui/common/task_group.h"
#include "ui/export/map_row.h"
#include "ui/plot/chart_layout.h"

#include <QImage>

namespace astarscope::ui {

/// It stands in the metadata of every exported image.
constexpr auto figureMark = "AstarScope figure";

/// A figure for a paper: on white, with no cursor, and laid out in 96ths of an inch whatever its format. Any
/// thread can draw one, through the link of its task. The runs must outlive it.
class Figure {
public:
    struct PlacedChart {
        ChartLayout layout;
        QPoint corner;
    };

    /// Throws InputError for options that cannot be met. They must name a plot.
    Figure(const FigureRuns& runs, FigureOptions options);

    QSize size() const { return m_size; }
    const std::vector<TextBox>& texts() const { return m_texts; }
    const std::vector<PlacedChart>& charts() const { return m_charts; }

    QImage image(const TaskLink& link = {}) const;
    std::string pdf(const TaskLink& link) const;
    std::string svg(const TaskLink& link) const;
    /// The search from its start to its end.
    std::vector<QImage> frames(const TaskLink& link);

private:
    struct Row {
        std::vector<const ChartKind*> charts; ///< None for the maps.
        double height = 0;
    };

    void chooseRows();
    /// A position also hides what comes after it in the plot of steps.
    void layOut(std::optional<std::int32_t> position);
    PlacedChart layOutChart(const ChartKind& kind, const QRect& room, std::int32_t uncovered) const;
    void paint(QPaintDevice& device, double scale, const TaskLink& link) const;
    double sharpness() const;

    const FigureRuns& m_runs;
    FigureOptions m_options;
    QFont m_font;
    QSize m_size;
    double m_titleHeight = 0;
    std::vector<Row> m_rows;
    std::optional<MapRow> m_maps;
    std::vector<PlacedChart> m_charts;
    std::vector<TextBox> m_texts;
};

} // namespace astarscope::ui
