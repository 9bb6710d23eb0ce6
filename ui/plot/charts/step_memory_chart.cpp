#include "ui/common/wording.h"
#include "ui/plot/charts/chart_parts.h"
#include "ui/plot/charts/step_series.h"

#include <cmath>

namespace astarscope::ui {
namespace {

constexpr double reservedWeight = 0.55;

bool hasSteps(const Run& run)
{
    return !run.training() && !run.memory().samples().empty();
}

QPointF pointAt(std::int32_t position, std::int64_t bytes)
{
    return {1.0 * position, static_cast<double>(bytes)};
}

/// What is drawn of one run.
struct Track {
    const Run& run;
    QString name;
    QColor colour;
    bool isInFocus = false;
    std::int32_t end = 0;
    std::optional<Forecast> forecast;
    std::vector<MemorySample> samples;
};

class Builder {
public:
    explicit Builder(const ChartRequest& request) : m_request(request), m_theme(*request.look.colours)
    {
        const Runs runs = pointersTo(request.runs);
        m_chart.x = stepAxisOf(runs, request.scales, request.isLive);
        m_chart.emptyText = "No memory has been recorded step by step.";
        MemoryExtent extent;
        for (int index = 0; index < std::ssize(runs); ++index) {
            const Run& run = *runs[index];
            if (!hasSteps(run) && !(run.search() && run.oom()))
                continue;
            const std::int32_t end = std::min(request.uncovered, run.lastPosition());
            const auto forecast = hasForecast(run) ? std::optional(forecastOf(run, runs)) : std::nullopt;
            m_tracks.push_back(
                {run, nameIn(request, request.runs[index]), colourIn(request, request.runs[index]),
                 request.focus == index, end, forecast,
                 reduceForPlot(run.memory(), m_chart.x, request.look.size.width(), std::max(end, 1))});
            // By the whole run, so that the axes hold still while it is uncovered.
            extent.include(*run.start(), run.memory().sampleAt(0).allocated,
                           run.memory().statsAt(run.lastPosition()).reservedBytes.all.peak,
                           request.wants("budget") && (request.scales.logMemory || run.oom() ||
                                                       (forecast && forecast->oomStep && !run.end())));
        }
        m_chart.y = extent.axis(request.scales);
    }

    Chart build() &&
    {
        if (m_tracks.empty())
            return m_chart;
        for (const Track& track : m_tracks)
            addFill(track);
        addLines();
        addBudgets(m_chart, m_request);
        for (const Track& track : m_tracks)
            addOutlook(track);
        addPublishedCode();
        addTurn();
        return m_chart;
    }

private:
    QPolygonF lineOf(const Track& track, std::int64_t MemorySample::*level,
                     std::int64_t MemorySample::*peak) const
    {
        QPolygonF points;
        for (const MemorySample& sample : track.samples) {
            if (sample.*peak > sample.*level &&
                areApart(m_chart, static_cast<double>(sample.*level), static_cast<double>(sample.*peak)))
                points << pointAt(sample.position, sample.*peak);
            points << pointAt(sample.position, sample.*level);
        }
        return points;
    }

    void addFill(const Track& track)
    {
        if (m_tracks.size() == 1 && m_request.wants("owners")) {
            std::vector<std::pair<double, OwnerBytes>> owners;
            owners.reserve(track.samples.size());
            for (const MemorySample& sample : track.samples)
                owners.emplace_back(sample.position, sample.byOwner);
            addOwnerStack(m_chart, m_theme, owners, true);
        } else if (track.isInFocus && m_tracks.size() > 1 && m_request.wants("allocated")) {
            m_chart.curves.push_back({lineOf(track, &MemorySample::allocated, &MemorySample::allocated),
                                      {.colour = m_theme.tinted(track.colour, 0.18F), .isArea = true},
                                      true});
        }
    }

    void addLines()
    {
        const bool wantsBoth = m_request.wants("allocated") && m_request.wants("reserved");
        bool areBothInSight = false;
        for (const Track& track : m_tracks) {
            const Curve allocated{
                lineOf(track, &MemorySample::allocated, &MemorySample::peakAllocated), {track.colour}, true};
            const Curve reserved{lineOf(track, &MemorySample::reserved, &MemorySample::peakReserved),
                                 {track.colour, wantsBoth ? reservedWeight : 1},
                                 true};
            const bool differ = std::ranges::any_of(track.samples, [&](const MemorySample& sample) {
                return areApart(m_chart, static_cast<double>(sample.allocated),
                                static_cast<double>(sample.reserved));
            });
            areBothInSight |= differ && wantsBoth;
            if (m_request.wants("reserved") && (differ || !wantsBoth))
                m_chart.curves.push_back(reserved);
            if (m_request.wants("allocated"))
                m_chart.curves.push_back(allocated);
            addLabel(track, m_request.wants("reserved") && !wantsBoth ? reserved : allocated);
        }
        const QColor colour = sharedColourIn(m_request);
        if (areBothInSight)
            m_chart.legend.insert(m_chart.legend.begin(),
                                  {{"allocated", {colour}}, {"reserved", {colour, reservedWeight}}});
        else if (!wantsBoth)
            m_chart.y.title += m_request.wants("reserved") ? ", reserved" : ", allocated";
    }

    void addLabel(const Track& track, const Curve& line)
    {
        const Run& run = track.run;
        const std::int64_t perStep = track.forecast ? track.forecast->bytesPerStep : 0;
        const QString growth = perStep > 0 ? '\n' + signedBytes(perStep) + " a step" : QString();
        if (run.oom() && track.end == run.lastPosition() && m_chart.x.contains(oomPlaceOf(run).x()) &&
            m_chart.y.contains(oomPlaceOf(run).y())) {
            const QString where = track.end == 0 ? "before step 1" : "at " + describePosition(run, track.end);
            const QString what = track.name + ": out of memory";
            addOomMark(m_chart, m_theme, oomPlaceOf(run));
            m_chart.labels.push_back(
                {{what + ' ' + where + growth, what + '\n' + where + growth, what, track.name},
                 QPolygonF{oomPlaceOf(run)} + anchorsAlong(m_chart, line.points, true),
                 track.colour,
                 Qt::AlignBottom | Qt::AlignRight,
                 line.stroke});
            return;
        }
        const MemoryStats stats = run.memory().statsAt(track.end);
        const bool isOfReserved = m_request.wants("reserved") && !m_request.wants("allocated");
        const bool isCutOff = !run.end() && !m_request.isLive && track.end == run.lastPosition();
        const QString peak =
            track.name +
            textOf(": peak ",
                   formatBytes((isOfReserved ? stats.reservedBytes : stats.allocatedBytes).all.peak));
        const bool isEncoders =
            run.search() && run.search()->start().encoderBytes > 0 &&
            run.memory().statsAt(0).allocatedBytes.all.peak == stats.allocatedBytes.all.peak;
        QPolygonF anchors = anchorsAlong(m_chart, line.points, true);
        if (!line.points.isEmpty() &&
            areApart(m_chart, line.points.back().y(), line.points.boundingRect().bottom())) {
            const auto top = std::max_element(line.points.rbegin(), line.points.rend(),
                                              [](QPointF a, QPointF b) { return a.y() < b.y(); });
            anchors.prepend({top.base()->x(), top->y()}); // A value holds until the next point.
        }
        const QString full =
            peak + (isEncoders ? ", in the encoder" : "") + (isCutOff ? ", unfinished" : "") + growth;
        // The label may come to stand on the thin line, and must not seem to give its height.
        const auto reserved = stats.reservedBytes.all.peak;
        const bool namesReserved = m_request.wants("reserved") && !isOfReserved && !isEncoders &&
                                   growth.isEmpty() &&
                                   areApart(m_chart, static_cast<double>(stats.allocatedBytes.all.peak),
                                            static_cast<double>(reserved));
        m_chart.labels.push_back(
            {{namesReserved ? full + textOf(", of ", formatBytes(reserved), " reserved") : full, full, peak,
              track.name},
             anchors,
             track.colour,
             Qt::AlignTop | Qt::AlignLeft,
             line.stroke});
    }

    /// Where a run that still climbs is heading.
    void addOutlook(const Track& track)
    {
        const bool isClimbing = track.forecast && track.forecast->bytesPerStep > 0 &&
                                (track.end < track.run.forwardSteps() ||
                                 (!track.run.end() && track.run.search()->status() == SearchStatus::Running));
        if (!isClimbing || !m_request.wants("projection"))
            return;
        const MemorySample now = track.run.memory().sampleAt(track.end);
        const std::optional<std::int32_t> oomStep = track.forecast->oomStep;
        // It is reserved memory that meets the budget.
        const bool meetsLimit = oomStep > track.end;
        const QPolygonF line =
            meetsLimit
                ? projection(pointAt(track.end, now.reserved),
                             (track.forecast->budget - now.reserved) / (*oomStep - track.end), *oomStep)
                : projection(pointAt(track.end, now.allocated), track.forecast->bytesPerStep,
                             track.forecast->steps);
        const Stroke stroke{track.colour, 0.7, Qt::DotLine};
        m_chart.curves.push_back({line, stroke});
        m_chart.labels.push_back(
            {{meetsLimit ? textOf("runs out near step ", groupDigits(*oomStep)) : "projected", "projected"},
             anchorsAlong(m_chart, line),
             track.colour,
             Qt::AlignBottom | Qt::AlignRight,
             stroke});
    }

    void addPublishedCode()
    {
        const auto track = std::ranges::find_if(
            m_tracks, [](const Track& each) { return each.forecast && each.forecast->published; });
        if (track == m_tracks.end() || !m_request.wants("projection"))
            return;
        const PublishedForecast& published = track->forecast->published.value();
        const std::int64_t perStep = published.bytesPerStep;
        // It is reserved memory that meets the budget.
        const std::int32_t oomStep = published.oomStep.value_or(0);
        const QPolygonF line =
            projection(pointAt(0, published.fixedBytes),
                       oomStep > 0 ? (track->forecast->budget - published.fixedBytes) / oomStep : perStep,
                       oomStep > 0 ? oomStep : published.steps);
        if (line.isEmpty() || m_chart.x.fractionOf(line.back().x()) < 0.04) // It would hide in the axis.
            return;
        const Stroke stroke{m_theme.muted, 0.7, Qt::DotLine};
        const QString slope = signedBytes(perStep) + " a step";
        m_chart.curves.push_back({line, stroke});
        // In a narrow chart, a label at the top could be taken for that of a cross on the budget.
        const qsizetype firstAnchor = m_request.look.size.width() < 500 ? 1 : 0;
        const QString end = oomStep > 0 ? textOf("runs out near step ", groupDigits(oomStep)) : slope;
        m_chart.labels.push_back(
            {{"published code, projected\n" + (oomStep > 0 ? slope + '\n' : QString()) + end,
              "published code, projected\n" + end, "published code,\nprojected\n" + end,
              "published code, projected"},
             anchorsAlong(m_chart, line).mid(firstAnchor),
             stroke.colour,
             Qt::AlignRight,
             stroke});
    }

    QPolygonF projection(QPointF from, std::int64_t bytesPerStep, std::int32_t untilStep) const
    {
        const auto slope = static_cast<double>(std::max<std::int64_t>(bytesPerStep, 1));
        const auto stepOf = [&](double bytes) { return from.x() + (bytes - from.y()) / slope; };
        const double first = std::max({m_chart.x.first, from.x(), stepOf(m_chart.y.first)});
        const double last =
            std::min({m_chart.x.breakAt.value_or(m_chart.x.last), 1.0 * untilStep, stepOf(m_chart.y.last)});
        constexpr int pieces = 48; // It is straight only if the axes are of one kind.
        QPolygonF points;
        for (int piece = 0; piece <= pieces && first < last; ++piece) {
            const double step = first + (last - first) * std::pow(1.0 * piece / pieces, 3);
            points << QPointF(step, from.y() + (step - from.x()) * slope);
        }
        return points;
    }

    /// Where the forward pass gives way to the backward, for the run in focus or else the longest.
    void addTurn()
    {
        const Track& track = *std::ranges::max_element(
            m_tracks, {}, [](const Track& each) { return std::pair(each.isInFocus, each.end); });
        const double turn = track.run.forwardSteps();
        if (track.run.stampAt(track.end).phase != Phase::Backward &&
            track.run.stampAt(track.end).phase != Phase::EncoderBackward)
            return;
        const QPointF top(turn, m_chart.y.last);
        const QPointF bottom(turn, m_chart.y.at(0.95));
        m_chart.curves.insert(m_chart.curves.begin(), {QPolygonF{bottom, top}, {m_theme.muted, 0.5}});
        m_chart.labels.insert(m_chart.labels.begin(),
                              {{{"forward"}, QPolygonF{top}, m_theme.muted, Qt::AlignTop | Qt::AlignLeft},
                               {{"backward"}, QPolygonF{top}, m_theme.muted, Qt::AlignTop | Qt::AlignRight}});
    }

    const ChartRequest& m_request;
    const Colours& m_theme;
    std::vector<Track> m_tracks;
    Chart m_chart;
};

} // namespace

Axis stepAxisOf(const Runs& runs, const PlotScales& scales, bool isLive)
{
    constexpr double leastRatioForBreak = 5;
    double longest = 2;
    double longestClimb = 0;
    for (const Run* run : runs) {
        const double length = isLive ? expectedLengthOf(*run, runs).positions : run->lastPosition();
        longest = std::max(longest, length);
        longestClimb = std::max(longestClimb, savesSteps(*run) ? length : 0);
    }
    const bool needsRoom =
        longestClimb > 0 && scales.xMax.value_or(longest) > leastRatioForBreak * longestClimb;
    Axis axis{.last = longest,
              .isLogarithmic = scales.logSteps.value_or(scales.logMemory && needsRoom),
              .title = "Step",
              .isWhole = true};
    axis.first = axis.isLogarithmic ? 1 : 0;
    axis.last = axis.at(1.025); // Room for a mark on the last step.
    axis.limitTo(scales.xMin, scales.xMax);
    // Past the break no run climbs, so none is bent by it.
    if (needsRoom && !axis.isLogarithmic && !scales.logSteps && axis.first < longestClimb / 2)
        axis.breakAt = 1.1 * longestClimb;
    return axis;
}

QPointF oomPlaceOf(const Run& run)
{
    return pointAt(std::max(run.lastPosition(), 1), run.oom()->report.reserved);
}

ChartKind stepMemoryChart()
{
    return {"steps",
            "Memory per step",
            ChartKind::Along::Steps,
            true,
            {"allocated", "reserved", "owners", "budget", "projection"},
            [](const ChartRequest& request) { return Builder(request).build(); },
            [](const Run& run) { return !run.origin() || hasSteps(run); },
            "the training kept no search with its memory, so there are no steps to plot"};
}

} // namespace astarscope::ui
