#include "ui/plot/memory_chart.h"

#include "ui/palette.h"
#include "ui/plot/chart_frame.h"
#include "ui/plot/plot_labels.h"
#include "ui/wording.h"

#include <qcustomplot.h>

#include <set>

namespace astarscope::ui {
namespace {

/// What is drawn of one run.
struct Curve {
    const Run* run = nullptr;
    QString name;
    QColor colour;
    std::int32_t end = 0;
    std::int64_t peakReserved = 0; ///< Of the whole run, so that the axes hold still while it is uncovered.
    std::optional<Forecast> forecast;
};

QColor colourOfRun(const Run& run, std::size_t index, const Runs& runs, const QColor& paper)
{
    const auto engineOf = [](const Run* other) {
        return other->search() ? other->search()->start().options.engine : Engine::Sparse;
    };
    const bool isFirstOfEngine = std::none_of(runs.begin(), runs.begin() + index, [&](const Run* other) {
        return engineOf(other) == engineOf(&run);
    });
    return colours::ofSeries(isFirstOfEngine ? static_cast<std::size_t>(engineOf(&run)) : 2 + (index - 1) % 4,
                             paper);
}

std::vector<Curve> curvesOf(const Runs& runs, std::int32_t uncovered, const QColor& paper)
{
    std::vector<Curve> curves;
    const QStringList names = nameRuns(runs);
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const Run& run = *runs[index];
        if (!run.start() || run.training())
            continue;
        curves.push_back({&run, names[static_cast<qsizetype>(index)], colourOfRun(run, index, runs, paper),
                          std::min(uncovered, run.lastPosition()),
                          run.memory().statsAt(run.lastPosition()).reservedBytes.all.peak,
                          run.search() ? std::optional(forecastOf(run, runs)) : std::nullopt});
    }
    return curves;
}

MemoryAxis memoryAxisFor(const std::vector<Curve>& curves, bool isLogarithmic)
{
    double highest = 1024;
    double lowest = std::numeric_limits<double>::max();
    std::set<MemoryKind> kinds;
    for (const Curve& curve : curves) {
        const auto peak = static_cast<double>(curve.peakReserved);
        const auto budget = static_cast<double>(curve.run->start()->budget);
        // A distant budget would press the curves flat against the axis; it gets a note instead.
        const bool budgetMatters = isLogarithmic || budget <= 8 * peak ||
                                   (curve.forecast && curve.forecast->oomStep == 0) ||
                                   (!curve.run->end() && curve.forecast && curve.forecast->oomStep);
        highest = std::max(highest, budgetMatters ? std::max(budget, peak) : peak);
        lowest = std::min(lowest,
                          std::max(1024.0, static_cast<double>(curve.run->memory().sampleAt(0).allocated)));
        kinds.insert(curve.run->start()->memory);
    }
    const QString title = kinds.size() == 1 ? capitalised(words(nameOf(*kinds.begin())))
                          : kinds.empty()   ? "Memory"
                                            : "Host and GPU memory";
    if (isLogarithmic)
        return {std::min(lowest, highest) / 8, highest * 4, true, title};
    return {0, highest * 1.08, false, title};
}

class ChartBuilder {
public:
    ChartBuilder(QCustomPlot& plot, StepAxis steps, MemoryAxis memory, const ChartLook& look)
        : m_plot(plot), m_steps(steps), m_memory(std::move(memory)), m_look(look)
    {
    }

    void build(const std::vector<Curve>& curves)
    {
        resetFrame(m_plot, m_steps, m_memory, m_look);
        std::vector<const Curve*> largestFirst; // Areas are opaque, so the larger go behind.
        std::transform(curves.begin(), curves.end(), std::back_inserter(largestFirst),
                       [](const Curve& curve) { return &curve; });
        std::stable_sort(largestFirst.begin(), largestFirst.end(),
                         [](const Curve* a, const Curve* b) { return a->peakReserved > b->peakReserved; });
        std::map<const Curve*, std::vector<MemorySample>> series;
        for (const Curve* curve : largestFirst)
            addOwnerStack(series[curve] = reduceForPlot(curve->run->memory(), m_steps, curve->end));
        for (const Curve& curve : curves)
            addLines(curve, series[&curve]);
        for (const auto& [owner, area] : m_ownerAreas)
            m_legend.push_back(area);

        for (const Curve& curve : curves) {
            addBudget(curve.run->start()->budget);
            addTurn(curve);
            addForecast(curve);
        }
        if (!curves.empty() && largestFirst.front()->forecast) {
            const Forecast& forecast = *largestFirst.front()->forecast;
            addProjection("published code, projected", m_look.ink, 0, 0, forecast.publishedBytesPerStep,
                          forecast.steps);
        }
        addLegend(m_plot, m_legend, m_look);
        placeLabels(m_plot, m_labels, m_look);
    }

private:
    double heightOf(std::int64_t bytes) const { return heightOf(static_cast<double>(bytes)); }

    /// Clamped, because SVG output is not clipped to the axes.
    double heightOf(double bytes) const
    {
        return std::clamp(bytes, m_memory.lowest, m_memory.highest) / m_memory.unit();
    }

    QCPGraph* addGraph(const QString& name, const QPen& pen, const QVector<QCPGraphData>& points,
                       QCPGraph::LineStyle style = QCPGraph::lsStepLeft)
    {
        QCPGraph* const graph = m_plot.addGraph();
        graph->setName(name);
        graph->setPen(pen);
        graph->setLineStyle(style);
        graph->setAdaptiveSampling(false);
        graph->data()->set(points, true);
        return graph;
    }

    void addOwnerStack(const std::vector<MemorySample>& samples)
    {
        for (auto top = static_cast<int>(enumCount<Owner>) - 1; top >= 0; --top) {
            const auto owner = static_cast<Owner>(top);
            if (std::none_of(samples.begin(), samples.end(),
                             [&](const MemorySample& sample) { return sample.byOwner[owner] > 0; }))
                continue;
            QVector<QCPGraphData> points;
            for (const MemorySample& sample : samples) {
                const auto& bytes = sample.byOwner.bytes;
                points.append(
                    {1.0 * sample.position,
                     heightOf(std::accumulate(bytes.begin(), bytes.begin() + top + 1, std::int64_t{0}))});
            }
            QCPGraph* const area = addGraph(words(describe(owner)), Qt::NoPen, points);
            area->setBrush(colours::of(owner));
            area->setAntialiasedFill(false);
            m_ownerAreas[owner] = area;
        }
    }

    void addLines(const Curve& curve, const std::vector<MemorySample>& samples)
    {
        const auto pointsOf = [&](std::int64_t MemorySample::*level, std::int64_t MemorySample::*peak) {
            QVector<QCPGraphData> points;
            for (const MemorySample& sample : samples) {
                if (sample.*peak > sample.*level)
                    points.append({1.0 * sample.position, heightOf(sample.*peak)});
                points.append({1.0 * sample.position, heightOf(sample.*level)});
            }
            return points;
        };
        const QString name =
            QFontMetrics(m_look.font).elidedText(curve.name, Qt::ElideMiddle, m_look.size.width() / 3);
        m_legend.push_back(addGraph(name + " allocated", QPen(curve.colour, m_look.lineWidth),
                                    pointsOf(&MemorySample::allocated, &MemorySample::peakAllocated)));
        m_legend.push_back(addGraph(name + " reserved", QPen(curve.colour, m_look.lineWidth / 2.5),
                                    pointsOf(&MemorySample::reserved, &MemorySample::peakReserved)));

        // A name on the curve itself, so that colour is not the only cue.
        if (curve.run->oom() && curve.end == curve.run->lastPosition()) {
            addOomMark(curve, name);
            return;
        }
        const MemorySample shown =
            curve.run->memory().sampleAt(std::min(curve.end, curve.run->forwardSteps()));
        const bool isCutOff = !curve.run->end() && curve.end == curve.run->lastPosition();
        m_labels.push_back({name + words(": ", formatBytes(shown.allocated), isCutOff ? ", unfinished" : ""),
                            {std::max<double>(shown.position, m_steps.first()), heightOf(shown.allocated)},
                            Qt::AlignTop | (shown.position < curve.run->forwardSteps() && curve.forecast &&
                                                    curve.forecast->bytesPerStep == 0
                                                ? Qt::AlignRight
                                                : Qt::AlignLeft),
                            curve.colour});
    }

    void addBudget(std::int64_t budget)
    {
        if (!m_budgets.insert(budget).second)
            return;
        const QString label = words("budget ", formatBytes(budget));
        const double height = heightOf(budget);
        if (static_cast<double>(budget) > m_memory.highest) {
            m_labels.push_back({label + ", above the plot",
                                {m_steps.first(), height},
                                Qt::AlignTop | Qt::AlignRight,
                                m_look.ink});
            return;
        }
        addGraph(label, QPen(m_look.ink, m_look.lineWidth / 1.6, Qt::DashLine),
                 {{m_steps.first(), height}, {m_steps.last, height}});
        m_labels.push_back({label, {m_steps.first(), height}, Qt::AlignBottom | Qt::AlignRight, m_look.ink});
    }

    /// Where the forward pass gives way to the backward. Words on the first explain the others.
    void addTurn(const Curve& curve)
    {
        if (curve.run->stampAt(curve.end).phase != Phase::Backward)
            return;
        const QPointF top(std::max<double>(curve.run->forwardSteps(), m_steps.first()),
                          heightOf(m_memory.highest));
        addGraph("turn", QPen(curve.colour, 0.6, Qt::DashDotLine),
                 {{top.x(), heightOf(m_memory.lowest)}, {top.x(), top.y()}}, QCPGraph::lsLine);
        if (!std::exchange(m_hasTurn, true)) {
            m_labels.push_back({"forward", top, Qt::AlignTop | Qt::AlignLeft, m_look.ink});
            m_labels.push_back({"backward", top, Qt::AlignTop | Qt::AlignRight, m_look.ink});
        }
    }

    void addForecast(const Curve& curve)
    {
        const bool isClimbing =
            curve.forecast && curve.forecast->bytesPerStep > 0 &&
            (curve.end < curve.run->forwardSteps() ||
             (!curve.run->end() && curve.run->search()->status() == SearchStatus::Running));
        if (isClimbing) {
            addProjection(curve.name + ", projected", curve.colour, curve.end,
                          curve.run->memory().sampleAt(curve.end).allocated, curve.forecast->bytesPerStep,
                          curve.forecast->oomStep.value_or(curve.forecast->steps));
        }
    }

    void addProjection(const QString& name, const QColor& colour, std::int32_t fromStep,
                       std::int64_t fromBytes, std::int64_t bytesPerStep, std::int32_t untilStep)
    {
        const auto stepOf = [&](double bytes) {
            return fromStep + (bytes - static_cast<double>(fromBytes)) / static_cast<double>(bytesPerStep);
        };
        const double first = std::max({m_steps.first(), 1.0 * fromStep, stepOf(m_memory.lowest)});
        const double last = std::min({m_steps.last, 1.0 * untilStep, stepOf(m_memory.highest)});
        if (first >= last)
            return;
        constexpr int pieces = 48; // It is straight only on linear axes.
        QVector<QCPGraphData> points;
        for (int piece = 0; piece <= pieces; ++piece) {
            const double step = first + (last - first) * std::pow(1.0 * piece / pieces, 3);
            points.append({step, heightOf(static_cast<double>(fromBytes) +
                                          (step - fromStep) * static_cast<double>(bytesPerStep))});
        }
        m_legend.push_back(
            addGraph(name, QPen(colour, m_look.lineWidth / 1.3, Qt::DotLine), points, QCPGraph::lsLine));
    }

    void addOomMark(const Curve& curve, const QString& name)
    {
        const QPointF place(std::max<double>(curve.end, m_steps.first()),
                            heightOf(curve.run->oom()->report.reserved));
        QCPGraph* const mark =
            addGraph("out of memory", Qt::NoPen, {{place.x(), place.y()}}, QCPGraph::lsNone);
        mark->setScatterStyle(oomMark(m_look));

        mark->setLayer("axes");
        m_labels.push_back({name + ": out of memory at " + describePosition(*curve.run, curve.end), place,
                            Qt::AlignTop, QColor(colours::alarm)});
    }

    QCustomPlot& m_plot;
    StepAxis m_steps;
    MemoryAxis m_memory;
    const ChartLook& m_look;
    std::map<Owner, QCPGraph*> m_ownerAreas;
    std::vector<QCPAbstractPlottable*> m_legend;
    std::vector<PlotLabel> m_labels;
    std::set<std::int64_t> m_budgets;
    bool m_hasTurn = false;
};

} // namespace

bool usesLogSteps(const Runs& runs, const PlotScales& scales)
{
    if (scales.logSteps)
        return *scales.logSteps;
    const auto [shortest, longest] =
        std::minmax_element(runs.begin(), runs.end(),
                            [](const Run* a, const Run* b) { return a->lastPosition() < b->lastPosition(); });
    return !runs.empty() &&
           (*longest)->lastPosition() > 10 * std::int64_t{std::max((*shortest)->lastPosition(), 1)};
}

void buildMemoryChart(QCustomPlot& plot, const Runs& runs, std::int32_t uncovered, const PlotScales& scales,
                      const ChartLook& look)
{
    const std::vector<Curve> curves = curvesOf(runs, uncovered, look.paper);
    StepAxis steps{.last = 2,
                   .isLogarithmic = usesLogSteps(runs, scales),
                   .columns = static_cast<int>(look.size.width() * look.sharpness)};
    for (const Curve& curve : curves)
        steps.last = std::max<double>(steps.last, curve.run->lastPosition());
    steps.last = steps.at(1.025); // Room for a mark on the last step.
    ChartBuilder(plot, steps, memoryAxisFor(curves, scales.logMemory), look).build(curves);
}

} // namespace astarscope::ui
