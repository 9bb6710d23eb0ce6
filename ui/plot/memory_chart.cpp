#include "ui/plot/memory_chart.h"

#include "ui/common/wording.h"
#include "ui/plot/chart_frame.h"
#include "ui/widgets/palette.h"

#include <QFontMetrics>

#include <cmath>
#include <numeric>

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
                          hasForecast(run) ? std::optional(forecastOf(run, runs)) : std::nullopt});
    }
    return curves;
}

ValueAxis memoryAxisFor(const std::vector<Curve>& curves, bool isLogarithmic)
{
    MemoryExtent extent;
    for (const Curve& curve : curves) {
        const bool runsOut =
            curve.forecast && curve.forecast->oomStep && (*curve.forecast->oomStep == 0 || !curve.run->end());
        extent.include(curve.run->memory().sampleAt(0).allocated, curve.peakReserved,
                       curve.run->start()->budget, curve.run->start()->memory, isLogarithmic || runsOut);
    }
    return extent.axis(isLogarithmic);
}

QPointF pointAt(std::int32_t position, std::int64_t bytes)
{
    return {1.0 * position, static_cast<double>(bytes)};
}

class ChartBuilder {
public:
    explicit ChartBuilder(ChartFrame& frame) : m_frame(frame), m_steps(frame.steps()), m_look(frame.look()) {}

    void build(const std::vector<Curve>& curves)
    {
        std::vector<const Curve*> largestFirst; // Areas are opaque, so the larger go behind.
        std::transform(curves.begin(), curves.end(), std::back_inserter(largestFirst),
                       [](const Curve& curve) { return &curve; });
        std::stable_sort(largestFirst.begin(), largestFirst.end(),
                         [](const Curve* a, const Curve* b) { return a->peakReserved > b->peakReserved; });
        std::map<const Curve*, std::vector<MemorySample>> series;
        for (const Curve* curve : largestFirst)
            addOwnerStack(series[curve] =
                              reduceForPlot(curve->run->memory(), m_steps, std::max(curve->end, 1)));
        for (const Curve& curve : curves)
            addLines(curve, series[&curve]);
        for (const auto& [owner, area] : m_ownerAreas)
            m_frame.addToLegend(area, textOf(describe(owner)));

        for (const Curve& curve : curves) {
            m_frame.addBudget(curve.run->start()->budget);
            addTurn(curve);
            addForecast(curve);
        }
        if (!curves.empty() && largestFirst.front()->forecast) {
            const Forecast& forecast = *largestFirst.front()->forecast;
            addProjection("published code, projected", m_look.ink, 0, 0, forecast.publishedBytesPerStep,
                          forecast.steps);
        }
        m_frame.finish();
    }

private:
    void addOwnerStack(const std::vector<MemorySample>& samples)
    {
        for (auto top = static_cast<int>(enumCount<Owner>) - 1; top >= 0; --top) {
            const auto owner = static_cast<Owner>(top);
            if (std::none_of(samples.begin(), samples.end(),
                             [&](const MemorySample& sample) { return sample.byOwner[owner] > 0; }))
                continue;
            QPolygonF points;
            for (const MemorySample& sample : samples) {
                const auto& bytes = sample.byOwner.bytes;
                points << pointAt(sample.position,
                                  std::accumulate(bytes.begin(), bytes.begin() + top + 1, std::int64_t{0}));
            }
            m_ownerAreas[owner] = m_frame.addArea(points, colours::of(owner));
        }
    }

    void addLines(const Curve& curve, const std::vector<MemorySample>& samples)
    {
        const QString name =
            QFontMetrics(m_look.font).elidedText(curve.name, Qt::ElideMiddle, m_look.size.width() / 3);
        const auto addLine = [&](const char* what, double width, std::int64_t MemorySample::*level,
                                 std::int64_t MemorySample::*peak) {
            QPolygonF points;
            for (const MemorySample& sample : samples) {
                if (sample.*peak > sample.*level)
                    points << pointAt(sample.position, sample.*peak);
                points << pointAt(sample.position, sample.*level);
            }
            m_frame.addToLegend(m_frame.addLine(points, QPen(curve.colour, width), ChartFrame::Shape::Steps),
                                name + what);
        };
        addLine(" allocated", m_look.lineWidth, &MemorySample::allocated, &MemorySample::peakAllocated);
        addLine(" reserved", m_look.lineWidth / 2.5, &MemorySample::reserved, &MemorySample::peakReserved);

        // A name on the curve itself, so that colour is not the only cue.
        if (curve.run->oom() && curve.end == curve.run->lastPosition()) {
            m_frame.addOomMark(
                oomPlaceOf(*curve.run),
                name + ": out of memory " +
                    (curve.end == 0 ? "before step 1" : "at " + describePosition(*curve.run, curve.end)));
            return;
        }
        const auto inSight = static_cast<std::int32_t>(
            std::clamp<double>(curve.run->forwardSteps(), std::ceil(m_steps.first), m_steps.last));
        const MemorySample shown = curve.run->memory().sampleAt(std::min(curve.end, inSight));
        const bool isCutOff = !curve.run->end() && curve.end == curve.run->lastPosition();
        const bool hasRoomAhead =
            shown.position < inSight && curve.forecast && curve.forecast->bytesPerStep == 0;
        m_frame.addLabel({name + textOf(": ", formatBytes(shown.allocated), isCutOff ? ", unfinished" : ""),
                          pointAt(std::max(shown.position, 1), shown.allocated),
                          Qt::AlignTop | (hasRoomAhead ? Qt::AlignRight : Qt::AlignLeft), curve.colour});
    }

    /// Where the forward pass gives way to the backward. Words on the first explain the others.
    void addTurn(const Curve& curve)
    {
        const QPointF top(curve.run->forwardSteps(), m_frame.values().highest);
        if (curve.run->stampAt(curve.end).phase == Phase::Forward || curve.end == 0 ||
            !m_steps.contains(top.x()))
            return;
        m_frame.addLine({{top.x(), 0}, top}, QPen(curve.colour, 0.6, Qt::DashDotLine),
                        ChartFrame::Shape::Straight);
        if (!std::exchange(m_hasTurn, true)) {
            m_frame.addLabel({"forward", top, Qt::AlignTop | Qt::AlignLeft, m_look.ink});
            m_frame.addLabel({"backward", top, Qt::AlignTop | Qt::AlignRight, m_look.ink});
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
        const QPointF from = pointAt(fromStep, fromBytes);
        const auto slope = static_cast<double>(bytesPerStep);
        const auto stepOf = [&](double bytes) { return from.x() + (bytes - from.y()) / slope; };
        const double first = std::max({m_steps.first, from.x(), stepOf(m_frame.values().lowest)});
        const double last = std::min({m_steps.last, 1.0 * untilStep, stepOf(m_frame.values().highest)});
        if (first >= last)
            return;
        constexpr int pieces = 48; // It is straight only on linear axes.
        QPolygonF points;
        for (int piece = 0; piece <= pieces; ++piece) {
            const double step = first + (last - first) * std::pow(1.0 * piece / pieces, 3);
            points << QPointF(step, from.y() + (step - from.x()) * slope);
        }
        m_frame.addToLegend(m_frame.addLine(points, QPen(colour, m_look.lineWidth / 1.3, Qt::DotLine),
                                            ChartFrame::Shape::Straight),
                            name);
    }

    ChartFrame& m_frame;
    const StepAxis& m_steps;
    const ChartLook& m_look;
    std::map<Owner, QCPGraph*> m_ownerAreas;
    bool m_hasTurn = false;
};

} // namespace

StepAxis stepAxisOf(const Runs& runs, const PlotScales& scales)
{
    std::int64_t shortest = Run::cleanupPosition;
    std::int64_t longest = 2;
    for (const Run* run : runs) {
        shortest = std::min<std::int64_t>(shortest, std::max(run->lastPosition(), 1));
        longest = std::max<std::int64_t>(longest, run->lastPosition());
    }
    const bool isLogarithmic = scales.logSteps.value_or(longest > 10 * shortest);
    StepAxis axis{isLogarithmic ? 1.0 : 0.0, static_cast<double>(longest), isLogarithmic};
    axis.last = axis.at(1.025); // Room for a mark on the last step.
    if (scales.steps) {
        axis.first = std::max(axis.first, scales.steps->first);
        axis.last = std::max(axis.first + 1, scales.steps->last);
    }
    return axis;
}

QPointF oomPlaceOf(const Run& run)
{
    return pointAt(std::max(run.lastPosition(), 1), run.oom()->report.reserved);
}

double buildMemoryChart(QCustomPlot& plot, const Runs& runs, std::int32_t uncovered, const PlotScales& scales,
                        const ChartLook& look)
{
    const std::vector<Curve> curves = curvesOf(runs, uncovered, look.paper);
    StepAxis steps = stepAxisOf(runs, scales);
    steps.columns = static_cast<int>(look.size.width() * look.sharpness);
    ChartFrame frame(plot, steps, memoryAxisFor(curves, scales.logMemory), look);
    ChartBuilder(frame).build(curves);
    return frame.values().unit;
}

} // namespace astarscope::ui
