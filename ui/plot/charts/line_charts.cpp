#include "core/profiler/line_timeline.h"
#include "core/profiler/sources/snapshot/snapshot_runs.h"
#include "ui/common/wording.h"
#include "ui/plot/charts/chart_parts.h"
#include "ui/plot/charts/line_palette.h"
#include "ui/widgets/text_box.h"

#include <cmath>

namespace astarscope::ui {
namespace {

using Along = LineTimeline::Along;

struct Layer {
    QString name;
    QColor colour;
    std::vector<std::int64_t> bytes; ///< At each of the stack's places.
};

/// The layers go from the bottom up, and into the legend by their size.
void addStack(Chart& chart, const std::vector<double>& places, const std::vector<Layer>& layers,
              bool isStepped)
{
    std::vector<double> level(places.size());
    std::vector<Curve> areas;
    std::multimap<std::int64_t, LegendEntry, std::greater<>> entries;
    for (const Layer& layer : layers) {
        Curve area{{}, {.colour = layer.colour, .isArea = true}, isStepped};
        bool isInSight = false;
        std::int64_t most = 0;
        for (std::size_t index = 0; index < places.size(); ++index) {
            const double lower = level[index];
            area.points << QPointF(places[index], level[index] += static_cast<double>(layer.bytes[index]));
            isInSight = isInSight || areApart(chart, lower, level[index]);
            most = std::max(most, layer.bytes[index]);
        }
        if (most > 0)
            areas.push_back(area);
        if (isInSight)
            entries.emplace(most, LegendEntry{layer.name, area.stroke});
    }
    chart.curves.insert(chart.curves.end(), areas.rbegin(), areas.rend());
    for (const auto& [most, entry] : entries)
        chart.legend.push_back(entry);
}

QString nameIn(const ChartRequest& request, const SourceLine& place)
{
    return fittedText(textOf(describe(place)), request.look.font, 0.4 * request.look.size.width());
}

/// Batches that peak far above what they leave would press the lines flat.
bool showsCeiling(const LineTimeline& timeline)
{
    return timeline.along == Along::Events ||
           (timeline.along == Along::Batches &&
            timeline.ceiling.highest().bytes / 4 <= timeline.total.highest().bytes);
}

bool ranOut(const LineTimeline& timeline)
{
    return std::ranges::any_of(timeline.marks, &LineTimeline::Mark::isOom);
}

class Builder {
public:
    explicit Builder(const ChartRequest& request)
        : m_request(request), m_theme(*request.look.colours), m_profiles(pointersTo(request.runs))
    {
        std::erase_if(m_profiles, [](const Run* run) { return !run->lines(); });
        m_chart.emptyText = "No traced batch has ended.";
        if (m_profiles.empty())
            return;
        makeAxisOfPositions();
        MemoryExtent extent;
        for (const Run* run : m_profiles) {
            const LineTimeline& timeline = *run->lines();
            const std::int64_t peak = timeline.total.highest().bytes;
            const bool hasCeiling = request.wants("ceiling") && showsCeiling(timeline);
            extent.include(*run->start(), peak / 100,
                           std::max(peak, hasCeiling ? timeline.ceiling.highest().bytes : 0),
                           request.wants("budget") && ranOut(timeline) && timeline.along == Along::Steps);
        }
        m_chart.y = extent.axis(request.scales);
        if (m_profiles.front()->lines()->along == Along::Batches)
            m_chart.y.title += " left";
    }

    Chart build(const NamedRuns& drawn) &&
    {
        ChartRequest withBudgets = m_request;
        withBudgets.runs.clear();
        for (const NamedRun& each : drawn) {
            if (!each.run->lines())
                continue;
            const LineTimeline& timeline = *each.run->lines();
            const std::vector<double> places = placesOf(timeline, timeline.total);
            const bool isStacked = drawn.size() == 1 && m_request.wants("lines");
            if (isStacked)
                addLayers(timeline, places);
            addMarks(each, drawn.size() == 1);
            addTotal(each, places, isStacked);
            if (m_request.wants("ceiling") && showsCeiling(timeline))
                addCeiling(each);
            if (const auto budget = static_cast<double>(each.run->start()->budget);
                budget > 0 && budget <= m_chart.y.last)
                withBudgets.runs.push_back(each);
        }
        addBudgets(m_chart, withBudgets);
        return m_chart;
    }

private:
    void makeAxisOfPositions()
    {
        const Along along = m_profiles.front()->lines()->along;
        m_hasOnePosition =
            std::ranges::all_of(m_profiles, [](const Run* run) { return run->lastPosition() == 0; });
        if (m_hasOnePosition) { // A bar, on an axis with no whole number to mark.
            m_chart.x = {.first = 0.1, .last = 0.9, .isWhole = true};
            m_chart.x.title = "At " + describePosition(*m_profiles.front(), 0);
            return;
        }
        m_chart.x = stepAxisOf(m_profiles, m_request.scales);
        if (!std::ranges::all_of(m_profiles, [&](const Run* run) { return run->lines()->along == along; }))
            m_chart.x.title = "Step, batch or event";
        else if (along != Along::Steps)
            m_chart.x.title = along == Along::Events ? "Allocator event" : "Traced batch or epoch's end";
    }

    std::vector<double> placesOf(const LineTimeline& timeline, const ByteSeries& series) const
    {
        const Axis& axis = m_chart.x;
        if (timeline.lastPosition == 0)
            return {axis.at(m_hasOnePosition ? 0.3 : 0), axis.at(m_hasOnePosition ? 0.7 : 1)};
        const double end = std::min(timeline.lastPosition, m_request.uncovered);
        const auto within = [&](double position) { return std::clamp(position, 0.0, end); };
        // In pieces, since a straight line is not straight across a break or on a logarithmic axis.
        constexpr int pieces = 32;
        std::vector<double> places;
        for (int piece = 0; piece < pieces; ++piece) {
            const double first = within(std::floor(axis.at(1.0 * piece / pieces)));
            const double last = within(std::ceil(axis.at(1.0 * (piece + 1) / pieces)));
            for (const std::int32_t position :
                 series.outline(static_cast<std::int32_t>(first), static_cast<std::int32_t>(last),
                                m_request.look.size.width() / pieces + 1)) {
                if (places.empty() || position > places.back())
                    places.push_back(position);
            }
        }
        return places;
    }

    static Curve curveOf(const LineTimeline& timeline, const ByteSeries& series,
                         const std::vector<double>& places, const Stroke& stroke)
    {
        Curve curve{{}, stroke, timeline.along == Along::Events};
        for (const double place : places)
            curve.points << QPointF(place, static_cast<double>(series.at(static_cast<std::int32_t>(place))));
        return curve;
    }

    void addLayers(const LineTimeline& timeline, const std::vector<double>& places)
    {
        const auto sample = [&](const ByteSeries& series) {
            std::vector<std::int64_t> bytes(places.size());
            std::transform(places.begin(), places.end(), bytes.begin(),
                           [&](double place) { return series.at(static_cast<std::int32_t>(place)); });
            return bytes;
        };
        const LinePalette palette(m_profiles);
        Layer rest{"other lines", LinePalette::colourOfRest(m_theme), sample(timeline.total)};
        std::vector<Layer> layers;
        for (const bool grows : {false, true}) { // What holds still lies beneath, and so stays level.
            for (const LineTimeline::Line& line : timeline.lines) {
                if ((line.perStep > 0) != grows || !palette.hasOwnColour(line.place))
                    continue;
                layers.push_back({nameIn(m_request, line.place), palette.colourOf(line.place, m_theme),
                                  sample(line.bytes)});
                std::transform(rest.bytes.begin(), rest.bytes.end(), layers.back().bytes.begin(),
                               rest.bytes.begin(), std::minus());
            }
        }
        layers.push_back(std::move(rest));
        addStack(m_chart, places, layers, timeline.along == Along::Events);
    }

    void addTotal(const NamedRun& profile, const std::vector<double>& places, bool isStacked)
    {
        const LineTimeline& timeline = *profile.run->lines();
        const Curve total =
            curveOf(timeline, timeline.total, places, {colourIn(m_request, profile), isStacked ? 0.5 : 1});
        m_chart.curves.push_back(total);
        const QPointF top = *std::max_element(total.points.rbegin(), total.points.rend(),
                                              [](QPointF a, QPointF b) { return a.y() < b.y(); });
        const QString name = nameIn(m_request, profile);
        const QString peak = name + textOf(timeline.along == Along::Batches ? ": up to " : ": peak ",
                                           formatBytes(std::llround(top.y())));
        const QString growth =
            timeline.perStep() > 0 ? '\n' + signedBytes(timeline.perStep()) + " a step" : "";
        m_chart.labels.push_back({{peak + growth, peak, name},
                                  QPolygonF{top} + anchorsAlong(m_chart, total.points, total.isStepped),
                                  total.stroke.colour,
                                  Qt::AlignTop | Qt::AlignLeft,
                                  total.stroke});
    }

    void addCeiling(const NamedRun& profile)
    {
        const LineTimeline& timeline = *profile.run->lines();
        const Curve ceiling = curveOf(timeline, timeline.ceiling, placesOf(timeline, timeline.ceiling),
                                      {colourIn(m_request, profile), 0.55, Qt::DashLine});
        m_chart.curves.push_back(ceiling);
        m_chart.labels.push_back({{timeline.along == Along::Events ? "reserved" : "peak of each batch"},
                                  anchorsAlong(m_chart, ceiling.points, ceiling.isStepped),
                                  ceiling.stroke.colour,
                                  Qt::AlignTop | Qt::AlignLeft,
                                  ceiling.stroke});
    }

    void addMarks(const NamedRun& profile, bool withAnnotations)
    {
        const LineTimeline& timeline = *profile.run->lines();
        int annotationsLeft = withAnnotations && m_request.wants("annotations") ? 12 : 0;
        std::optional<QPointF> lastOom;
        for (const LineTimeline::Mark& mark : timeline.marks) {
            if (mark.first > m_request.uncovered)
                break;
            if (mark.isOom) {
                lastOom = QPointF(m_hasOnePosition ? 0.5 : mark.first,
                                  static_cast<double>(timeline.total.at(mark.first)));
                addOomMark(m_chart, m_theme, *lastOom);
            } else if (annotationsLeft > 0 && addAnnotation(mark)) {
                --annotationsLeft;
            }
        }
        if (lastOom) {
            const QString where = describePosition(*profile.run, static_cast<std::int32_t>(lastOom->x()));
            m_chart.labels.push_back({{"out of memory at " + where.section(" of ", 0, 0), "out of memory"},
                                      QPolygonF{*lastOom},
                                      m_theme.failure,
                                      Qt::AlignBottom | Qt::AlignRight,
                                      Stroke{m_theme.failure, 1, Qt::NoPen, Stroke::Mark::Cross}});
        }
    }

    /// As a bracket along the top, if enough of it is in view.
    bool addAnnotation(const LineTimeline::Mark& mark)
    {
        const double first = std::max(m_chart.x.fractionOf(mark.first), 0.0);
        const double last = std::min(m_chart.x.fractionOf(mark.last), 1.0);
        if (last - first < 0.015)
            return false;
        const auto at = [&](double across, double up) {
            return QPointF(m_chart.x.at(across), m_chart.y.at(up));
        };
        m_chart.curves.push_back(
            {QPolygonF{at(first, 0.98), at(first, 1), at(last, 1), at(last, 0.98)}, {m_theme.muted, 0.5}});
        const QString name = textOf(mark.text);
        m_chart.labels.push_back({{fittedText(name, m_request.look.font, 0.4 * m_request.look.size.width()),
                                   name.section('#', 0, 0)},
                                  QPolygonF{at((first + last) / 2, 1)},
                                  m_theme.muted});
        return true;
    }

    const ChartRequest& m_request;
    const Colours& m_theme;
    Runs m_profiles;
    bool m_hasOnePosition = false;
    Chart m_chart;
};

/// A column for each segment, in the order of their addresses.
Chart segmentsOfSnapshot(const ChartRequest& request)
{
    const Run& run = *std::ranges::find_if(request.runs, [](const NamedRun& each) {
                          return snapshotOf(*each.run) != nullptr;
                      })->run;
    const Snapshot& snapshot = *snapshotOf(run);
    const Colours& theme = *request.look.colours;
    const std::int32_t position = std::min(request.cursor, snapshot.events);
    const std::vector<Snapshot::SegmentInUse> layout = snapshot.layoutAt(position);

    const LinePalette palette(pointersTo(request.runs));
    const std::vector<std::int64_t> none(layout.size());
    std::vector<Layer> layers;
    std::vector<std::size_t> layerOfPlace;
    for (const SourceLine& place : snapshot.places) {
        layerOfPlace.push_back(palette.hasOwnColour(place) ? layers.size() : snapshot.places.size());
        if (palette.hasOwnColour(place))
            layers.push_back({nameIn(request, place), palette.colourOf(place, theme), none});
    }
    layers.push_back({"other lines", LinePalette::colourOfRest(theme), none});
    Layer unused{"free", theme.hover, none};
    std::vector<double> places;
    std::int64_t largest = 0;
    for (std::size_t index = 0; index < layout.size(); ++index) {
        places.push_back(static_cast<double>(index));
        largest = std::max(largest, unused.bytes[index] = layout[index].segment.bytes);
        for (const Snapshot::Block& block : layout[index].blocks) {
            layers[std::min(layerOfPlace[block.line], layers.size() - 1)].bytes[index] += block.bytes;
            unused.bytes[index] -= block.bytes;
        }
    }
    layers.push_back(std::move(unused));

    MemoryExtent extent;
    extent.include(*run.start(), largest / 100, largest, false);
    Chart chart{.x = {.last = std::max(static_cast<double>(places.size()), 1.0),
                      .title = "Segment, at " + describePosition(run, position).section(" of ", 0, 0),
                      .isWhole = true},
                .y = extent.axis(request.scales),
                .emptyText = "Nothing is reserved at this event."};
    addStack(chart, places, layers, false);
    for (Curve& area : chart.curves) { // A stepped curve would turn narrow columns into peaks.
        QPolygonF corners;
        for (const QPointF point : std::as_const(area.points))
            corners << point << point + QPointF(1, 0);
        area.points = corners;
    }
    return chart;
}

} // namespace

Chart stackedByLine(const ChartRequest& request, int profile)
{
    return Builder(request).build({request.runs.at(profile)});
}

ChartKind lineMemoryChart()
{
    return {"lines",
            "Memory by source line",
            ChartKind::Along::Lines,
            true,
            {"lines", "ceiling", "budget", "annotations"},
            [](const ChartRequest& request) { return Builder(request).build(request.runs); },
            [](const Run& run) { return run.lines() != nullptr; },
            "only a snapshot or a traced run that has ended a batch has memory by source line"};
}

ChartKind segmentChart()
{
    return {"segments",
            "Segments",
            ChartKind::Along::Lines,
            true,
            {"segments"},
            segmentsOfSnapshot,
            [](const Run& run) { return snapshotOf(run) != nullptr; },
            "only a PyTorch memory snapshot has segments to plot"};
}

} // namespace astarscope::ui
