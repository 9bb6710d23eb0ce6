#include "ui/common/wording.h"
#include "ui/model/comparison/standings.h"
#include "ui/plot/charts/chart_kinds.h"
#include "ui/widgets/text_box.h"

#include <algorithm>

namespace astarscope::ui {
namespace {

using Mark = Stroke::Mark;

QPointF placeOf(const Scores& scores)
{
    return {100 * scores[scores::stepsRatio].mean, excessOf(scores).mean};
}

class PlannerChart {
public:
    explicit PlannerChart(const ChartRequest& request) : m_request(request), m_comparison(*request.comparison)
    {
    }

    Chart build() &&
    {
        if (m_request.wants("weighted"))
            addCurve();
        for (int index = 0; index < std::ssize(m_comparison.planners); ++index) {
            const PlannerKind kind = m_comparison.planners[index].kind;
            if ((kind == PlannerKind::Model && m_request.wants("models")) || kind == PlannerKind::Plain ||
                kind == PlannerKind::Baseline ||
                (kind == PlannerKind::Untrained && m_request.wants("untrained", false)))
                addPlanner(index);
        }
        if (m_request.wants("weighted"))
            labelCurve();
        std::ranges::stable_partition(m_chart.legend, [](const LegendEntry& entry) {
            return entry.stroke.mark != Mark::None;
        }); // An interval explains itself.
        fitAxes();
        return std::move(m_chart);
    }

private:
    QColor colourOf(const PlannerResult& planner) const
    {
        return m_request.look.colours->ofRun(
            colourOfPlanner(m_comparison, static_cast<int>(&planner - m_comparison.planners.data())));
    }

    void addLine(QPointF from, QPointF to, const Stroke& stroke)
    {
        m_chart.curves.push_back({from.x() <= to.x() ? QPolygonF{from, to} : QPolygonF{to, from}, stroke});
    }

    void explain(const QString& name, const Stroke& stroke)
    {
        if (std::ranges::count(m_chart.legend, name, &LegendEntry::name) == 0)
            m_chart.legend.push_back({name, stroke});
    }

    /// Piece by piece, since it may turn back.
    void addCurve()
    {
        const std::vector<const PlannerResult*> curve = baselinesOf(m_comparison);
        for (std::size_t index = 1; index < curve.size(); ++index)
            addLine(placeOf(curve[index - 1]->scores), placeOf(curve[index]->scores),
                    {colourOf(*curve.back()), 0.8});
        for (const PlannerResult* planner : curve) {
            if (planner->kind == PlannerKind::Plain)
                continue;
            m_chart.curves.push_back(
                {QPolygonF{placeOf(planner->scores)}, {colourOf(*planner), 1, Qt::NoPen, Mark::Disc}});
            explain("weighted A*, by g-ratio", {colourOf(*planner), 0.8, Qt::SolidLine, Mark::Disc});
        }
    }

    void labelCurve()
    {
        std::vector<const PlannerResult*> curve = baselinesOf(m_comparison);
        std::ranges::reverse(curve);
        for (const PlannerResult* planner : curve) {
            if (planner->kind == PlannerKind::Plain)
                continue;
            const bool isEnd = planner->kind == PlannerKind::BestFirst;
            // A number stays right beside its mark, on whichever side has room, or it would seem to name
            // another.
            m_chart.labels.push_back({.texts = {isEnd ? "best-first" : textOf(planner->gRatio)},
                                      .anchors = QPolygonF{placeOf(planner->scores)},
                                      .colour = colourOf(*planner),
                                      .side = Qt::AlignRight | Qt::AlignTop,
                                      .ifLeftOut = isEnd ? std::optional(Stroke{}) : std::nullopt,
                                      .takesAnySide = true});
        }
    }

    void addPlanner(int index)
    {
        const PlannerResult& planner = m_comparison.planners[index];
        const Scores& scores = planner.scores;
        const QColor colour = colourOf(planner);
        const QColor neutral(m_request.look.colours->text);
        const QPointF place = placeOf(scores);
        const Estimate excess = excessOf(scores);
        if (m_request.wants("intervals") &&
            (excess.low < excess.high || planner.kind != PlannerKind::Plain)) {
            addLine({100 * scores[scores::stepsRatio].low, place.y()},
                    {100 * scores[scores::stepsRatio].high, place.y()}, {colour, 0.5});
            addLine({place.x(), excess.low}, {place.x(), excess.high}, {colour, 0.5});
            explain("95% interval", {neutral, 0.5});
        }
        if (scores[scores::coarseNodes].mean > 0 && m_request.wants("coarse")) {
            const QPointF withNodes(100 * scores[scores::workRatio].mean, place.y());
            addLine(place, withNodes, {colour, 0.5, Qt::DotLine});
            m_chart.curves.push_back({QPolygonF{withNodes}, {colour, 1, Qt::NoPen, Mark::Square}});
            explain("with coarse nodes", {neutral, 0.5, Qt::NoPen, Mark::Square});
        }
        const Stroke spot{colour, 1, Qt::NoPen, Mark::Spot};
        m_chart.curves.push_back({QPolygonF{place}, spot});
        m_chart.labels.push_back(
            {{fittedText(textOf(planner.name), m_request.look.font, 0.35 * m_request.look.size.width())},
             QPolygonF{place},
             colour,
             Qt::AlignTop | Qt::AlignRight,
             spot});
    }

    void fitAxes()
    {
        QPolygonF all{{0, 0}, {100, 0}};
        for (const Curve& curve : m_chart.curves)
            all << curve.points;
        const QRectF bounds = all.boundingRect();
        const double height = std::max(bounds.bottom(), 0.1);
        const bool isChamfer = !m_comparison.plain().scores.has(scores::opt);
        m_chart.x = {.last = 1.06 * bounds.right(), .title = "Steps (% of A*)"};
        m_chart.y = {.first = -0.05 * height, // So that a mark at 0 stands clear of the axis.
                     .last = 1.1 * height,
                     .title = isChamfer ? "Chamfer distance" : titleOfExcess(m_comparison) + " paths",
                     .unitName = isChamfer ? "" : "%"};
        m_chart.x.limitTo(m_request.scales.xMin, m_request.scales.xMax);
        m_chart.y.limitTo(m_request.scales.yMin, m_request.scales.yMax);
    }

    const ChartRequest& m_request;
    const Comparison& m_comparison;
    Chart m_chart;
};

Chart build(const ChartRequest& request)
{
    if (!request.comparison)
        return {.emptyText = "Steps against length will appear here, for the models and for weighted A*."};
    return PlannerChart(request).build();
}

} // namespace

ChartKind plannerChart()
{
    return {"planners",
            "Steps against length",
            ChartKind::Along::Planners,
            false,
            {"models", "untrained", "weighted", "intervals", "coarse"},
            build,
            [](const Run&) { return false; },
            "only a comparison has planners to plot"};
}

} // namespace astarscope::ui
