#include "ui/plot/epoch_chart.h"

#include "ui/palette.h"
#include "ui/plot/chart_frame.h"
#include "ui/plot/plot_labels.h"
#include "ui/wording.h"

#include <qcustomplot.h>

#include <set>

namespace astarscope::ui {
namespace {

MemoryAxis memoryAxisFor(const Runs& runs, bool isLogarithmic)
{
    MemoryAxis axis{.lowest = isLogarithmic ? 1e5 : 0, .highest = 1e6, .isLogarithmic = isLogarithmic};
    for (const Run* run : runs) {
        std::int64_t peak = run->oom() ? run->start()->budget : 0;
        for (const EpochEnd& epoch : run->epochs())
            peak = std::max({peak, epoch.peakAllocated, epoch.reserved});
        axis.highest = std::max(
            axis.highest,
            1.1 * static_cast<double>(run->start()->budget / 8 <= peak ? run->start()->budget : peak));
        axis.title = capitalised(words(nameOf(run->start()->memory)));
    }
    return axis;
}

class EpochChartBuilder {
public:
    EpochChartBuilder(QCustomPlot& plot, const Runs& runs, bool logMemory, const ChartLook& look)
        : m_plot(plot), m_look(look), m_memory(memoryAxisFor(runs, logMemory))
    {
        for (const Run* run : runs)
            m_lastEpoch =
                std::max(m_lastEpoch, 1.0 * std::max(run->epochs().empty() ? 0 : run->epochs().back().epoch,
                                                     run->oom() ? run->oom()->report.stamp.epoch : 0));
        resetFrame(plot, {.last = m_lastEpoch + 0.5, .title = "Epoch"}, m_memory, look);
    }

    void addRun(const Run& run, const QString& name, const QColor& colour)
    {
        const auto addLine = [&](const QString& what, std::int64_t EpochEnd::*bytes, double width,
                                 QCPScatterStyle::ScatterShape shape) {
            QCPGraph* const graph = m_plot.addGraph();
            graph->setName(name + what);
            graph->setPen(QPen(colour, width));
            graph->setScatterStyle({shape, 5});
            for (const EpochEnd& epoch : run.epochs())
                graph->addData(epoch.epoch, heightOf(epoch.*bytes));
            m_legend.push_back(graph);
        };
        addLine("peak allocated", &EpochEnd::peakAllocated, m_look.lineWidth, QCPScatterStyle::ssTriangle);
        addLine("held at the end", &EpochEnd::allocated, m_look.lineWidth, QCPScatterStyle::ssDisc);
        addLine("reserved", &EpochEnd::reserved, m_look.lineWidth / 2.5, QCPScatterStyle::ssNone);
        if (!run.epochs().empty()) {
            const EpochEnd& last = run.epochs().back();
            m_labels.push_back({name + words(formatBytes(last.allocated), " held"),
                                {1.0 * last.epoch, heightOf(last.allocated)},
                                Qt::AlignTop | Qt::AlignLeft,
                                colour});
        }
        addBudget(run.start()->budget);
        addOomMarks(run);
    }

    void finish()
    {
        addLegend(m_plot, m_legend, m_look);
        placeLabels(m_plot, m_labels, m_look);
    }

private:
    double heightOf(std::int64_t bytes) const
    {
        return std::clamp(static_cast<double>(bytes), m_memory.lowest, m_memory.highest) / m_memory.unit();
    }

    void addBudget(std::int64_t budget)
    {
        if (!m_budgets.insert(budget).second)
            return;
        const bool isInSight = static_cast<double>(budget) <= m_memory.highest;
        m_labels.push_back({words("budget ", formatBytes(budget), isInSight ? "" : ", above the plot"),
                            {0, heightOf(budget)},
                            Qt::AlignTop | Qt::AlignRight,
                            m_look.ink});
        if (isInSight) {
            QCPGraph* const line = m_plot.addGraph();
            line->setPen(QPen(m_look.ink, m_look.lineWidth / 1.6, Qt::DashLine));
            line->setData({0, m_lastEpoch + 0.5}, {heightOf(budget), heightOf(budget)});
        }
    }

    /// One for each epoch in which memory ran out.
    void addOomMarks(const Run& run)
    {
        std::map<std::int32_t, int> splits;
        for (const RunEvent& event : run.events()) {
            if (event.kind == EventKind::OutOfMemory || event.kind == EventKind::Split)
                splits[event.epoch] += event.kind == EventKind::Split ? 1 : 0;
        }
        QCPGraph* const marks = m_plot.addGraph();
        marks->setLineStyle(QCPGraph::lsNone);
        marks->setScatterStyle(oomMark(m_look));
        for (const auto& [epoch, count] : splits) {
            const bool isFatal = run.oom()->splitInto == 0 && run.oom()->report.stamp.epoch == epoch;
            marks->addData(epoch, heightOf(run.start()->budget));
            m_labels.push_back({words(count > 0 ? counted(count, "split") : "",
                                      count > 0 && isFatal ? ", then " : "", isFatal ? "out of memory" : ""),
                                {1.0 * epoch, heightOf(run.start()->budget)},
                                Qt::AlignTop,
                                QColor(colours::alarm)});
        }
    }

    QCustomPlot& m_plot;
    const ChartLook& m_look;
    MemoryAxis m_memory;
    double m_lastEpoch = 1;
    std::vector<QCPAbstractPlottable*> m_legend;
    std::vector<PlotLabel> m_labels;
    std::set<std::int64_t> m_budgets;
};

} // namespace

bool hasTraining(const Runs& runs)
{
    return std::any_of(runs.begin(), runs.end(), [](const Run* run) { return run->training().has_value(); });
}

void buildEpochChart(QCustomPlot& plot, const Runs& runs, bool logMemory, const ChartLook& look)
{
    Runs training;
    std::copy_if(runs.begin(), runs.end(), std::back_inserter(training),
                 [](const Run* run) { return run->training().has_value(); });
    EpochChartBuilder builder(plot, training, logMemory, look);
    for (std::size_t index = 0; index < training.size(); ++index)
        builder.addRun(*training[index], training.size() > 1 ? words("run ", index + 1, ": ") : QString(),
                       colours::ofSeries(index, look.paper));
    builder.finish();
}

} // namespace astarscope::ui
