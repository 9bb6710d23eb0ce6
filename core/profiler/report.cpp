#include "core/profiler/report.h"

#include "core/base/text.h"
#include "core/profiler/sources/owner_timeline.h"
#include "core/profiler/sources/snapshot/snapshot_runs.h"
#include "core/profiler/sources/traced_periods.h"

#include <algorithm>

namespace astarscope {
namespace {

using astarscope::toJson;

constexpr int columns = 800;
constexpr std::size_t mostLayers = 10;
constexpr std::size_t mostHolders = 12;
constexpr std::int64_t mostCells = 250'000;

std::vector<std::int64_t> sampled(const ByteSeries& series, std::span<const std::int32_t> positions)
{
    std::vector<std::int64_t> bytes(positions.size());
    std::transform(positions.begin(), positions.end(), bytes.begin(),
                   [&](std::int32_t position) { return series.at(position); });
    return bytes;
}

JsonObject toJson(const SourceLine& place, std::int64_t bytes)
{
    JsonObject json = toJson(place);
    json.set("name", describe(place));
    json.set("bytes", bytes);
    return json;
}

/// From the bottom up: what holds still lies beneath, and so stays level.
std::vector<JsonObject> layersOf(const LineTimeline& timeline, std::span<const std::int32_t> positions)
{
    const auto firstUnseen =
        std::find_if(timeline.lines.begin(), timeline.lines.end(), [&](const LineTimeline::Line& line) {
            return line.most < timeline.lines.front().most / 50;
        });
    const std::size_t shown = std::min<std::size_t>(firstUnseen - timeline.lines.begin(), mostLayers);
    std::vector<JsonObject> layers;
    std::vector<std::int64_t> rest = sampled(timeline.total, positions);
    for (const bool grows : {false, true}) {
        for (const LineTimeline::Line& line : std::span(timeline.lines).first(shown)) {
            if ((line.perStep > 0) != grows)
                continue;
            const std::vector<std::int64_t> levels = sampled(line.bytes, positions);
            std::transform(rest.begin(), rest.end(), levels.begin(), rest.begin(), std::minus());
            layers.push_back(toJson(line.place, line.most));
            layers.back().set("levels", levels);
        }
    }
    if (timeline.lines.size() > shown) {
        layers.push_back(toJson({.source = "other lines"}, 0));
        layers.back().set("levels", rest);
    }
    return layers;
}

JsonObject toJson(const LineTimeline& timeline)
{
    std::vector<std::int32_t> positions = timeline.total.outline(0, timeline.lastPosition, columns);
    std::vector<JsonObject> ooms;
    for (const LineTimeline::Mark& mark : timeline.marks) {
        if (!mark.isOom)
            continue;
        positions.push_back(mark.first);
        JsonObject& oom = ooms.emplace_back();
        oom.set("position", mark.first);
        oom.set("bytes", timeline.total.at(mark.first));
    }
    positions.push_back(timeline.ceiling.highest().position);
    std::sort(positions.begin(), positions.end());
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());

    constexpr std::array axes{"Step", "Traced batch or epoch's end", "Allocator event"};
    JsonObject json;
    json.set("axis", axes.at(static_cast<std::size_t>(timeline.along)));
    json.set("period", timeline.period);
    json.set("positions", positions);
    json.set("layers", layersOf(timeline, positions));
    json.set("ceiling_name",
             timeline.along == LineTimeline::Along::Batches ? "peak of each batch" : "reserved");
    json.set("ceiling", timeline.ceiling.points.empty() ? std::vector<std::int64_t>()
                                                        : sampled(timeline.ceiling, positions));
    json.set("ooms", std::move(ooms));
    return json;
}

/// For each cell, the step that expanded it, 0 for a wall, or -1. A large map is shrunk by a whole factor.
JsonObject toJson(const SearchReplay& search)
{
    const OccupancyMap& map = search.start().map;
    std::int32_t factor = 1;
    while (map.size.cells() > mostCells * factor * factor)
        ++factor;
    const GridSize size{(map.size.width + factor - 1) / factor, (map.size.height + factor - 1) / factor};
    const std::vector<std::uint8_t> passable = map.passableMask();
    std::vector<std::int32_t> cells(size.cells(), -1);
    for (std::int32_t index = 0; index < map.size.cells(); ++index) {
        std::int32_t& cell =
            cells[index / map.size.width / factor * size.width + index % map.size.width / factor];
        if (const std::int32_t step = search.selectedAt()[index]; step != SearchReplay::never)
            cell = cell > 0 ? std::min(cell, step) : step;
        else if (passable[index] == 0 && cell < 0)
            cell = 0;
    }
    std::vector<std::int32_t> path;
    for (const Point point :
         search.status() == SearchStatus::Found ? search.pathAt(search.steps()) : std::vector<Point>())
        path.insert(path.end(), {point.x, point.y});
    const auto [start, goal] = search.start().endpoints;

    JsonObject json;
    json.set("name", search.start().mapName);
    json.set("width", size.width);
    json.set("factor", factor);
    json.set("steps", search.steps());
    json.set("cells", cells);
    json.set("path", path);
    json.set("ends", std::array{start.x, start.y, goal.x, goal.y});
    return json;
}

/// A traced CPU's figures are those of its tensors, which only the traced epochs have.
std::vector<JsonObject> epochsOf(const Run& run)
{
    const bool isOfTensors =
        run.training() && run.training()->isTraced && run.start()->memory == MemoryKind::Host;
    std::map<std::int32_t, std::int64_t> peakOfEpoch;
    for (const TracedPeriod& period : tracedPeriodsOf(run))
        peakOfEpoch[period.epoch] = std::max(peakOfEpoch[period.epoch], period.profile->peak());
    std::vector<JsonObject> rows;
    for (const EpochEnd& epoch : run.epochs()) {
        JsonObject& row = rows.emplace_back();
        const auto set = [&](const char* key, const auto& value) {
            value ? row.set(key, *value) : row.set(key, nullptr);
        };
        using Bytes = std::optional<std::int64_t>;
        const bool isKnown = !isOfTensors || epoch.profile;
        row.set("epoch", epoch.epoch);
        set("peak_allocated_bytes",
            isKnown ? Bytes(isOfTensors ? peakOfEpoch[epoch.epoch] : epoch.peakAllocated) : Bytes());
        set("allocated_bytes",
            isKnown ? Bytes(isOfTensors ? epoch.profile->total(&LineMemory::kept) : epoch.allocated)
                    : Bytes());
        set("loss", epoch.loss);
        set("validation_loss", epoch.validationLoss);
        set("hmean", epoch.hmean);
        row.set("seconds", epoch.seconds);
    }
    return rows;
}

JsonObject statisticsOf(const Run& run, const MemoryHistory& history)
{
    JsonObject rows;
    const auto add = [&](const std::string& name, std::int64_t bytes) { rows.set(name, formatBytes(bytes)); };
    add("Peak allocated", history.peakAllocated);
    add("Peak reserved", history.peakReserved);
    add("Allocated at the end", history.allocated);
    if (history.capacity) {
        add("Least memory that would do", history.capacity->least);
        add("The same with expandable segments", history.capacity->leastIfExpandable);
    }
    for (const Role role : enumValues<Role>()) {
        if (history.peak.roles)
            add("At the peak: " + describe(role), (*history.peak.roles)[role]);
    }
    if (history.peak.otherBytes > 0)
        add(history.device.memory == MemoryKind::Host ? "The rest of the process"
                                                      : "Rounding, and what no line made",
            history.peak.otherBytes);
    if (const Snapshot* const snapshot = snapshotOf(run)) {
        rows.set("Events", groupDigits(snapshot->events));
        rows.set("Segments at the end", groupDigits(std::ssize(snapshot->layoutAt(snapshot->events))));
    } else if (!run.memory().samples().empty()) {
        const MemoryStats stats = run.memory().statsAt(run.lastPosition());
        rows.set("Allocations", groupDigits(stats.allocation.all.allocated));
        rows.set("Retries", groupDigits(stats.allocRetries));
    }
    return rows;
}

/// The part of a run that bears out its verdict: along its lines if it was traced, or else its longest
/// search.
std::shared_ptr<const Run> shownPartOf(const Run& run)
{
    if (!run.training())
        return {std::shared_ptr<const Run>(), &run};
    if (run.training()->isTraced)
        return linesOf(std::array{&run}).front();
    const auto longest = std::max_element(run.keptSearches().begin(), run.keptSearches().end(),
                                          [](const auto& a, const auto& b) {
                                              return std::pair(a->oom().has_value(), a->forwardSteps()) <
                                                     std::pair(b->oom().has_value(), b->forwardSteps());
                                          });
    return longest == run.keptSearches().end() ? nullptr : *longest;
}

} // namespace

JsonObject reportOn(const Diagnosis& diagnosis)
{
    const Run& run = diagnosis.runs[diagnosis.urgent];
    MemoryHistory known = diagnosis.explanations[diagnosis.urgent].history;
    if (known.failure) // An older run file has the exception's text after its type.
        known.failure->message.resize(
            std::min(known.failure->message.find(':'), known.failure->message.size()));
    const Explanation explanation = explain(std::move(known));
    const MemoryHistory& history = explanation.history;

    JsonObject json;
    json.set("title", explanation.verdict.title);
    json.set("health",
             std::array{"good", "unknown", "bad"}.at(static_cast<std::size_t>(explanation.verdict.health)));
    json.set("summary", explanation.summary);
    json.set("remedy", explanation.remedy);
    json.set("to_edit", toJson(explanation.toEdit.value_or(SourceLine{}), 0));
    json.set("device", concat(history.device.deviceId, ", ", nameOf(history.device.memory)));
    json.set("limit_bytes",
             history.oom || history.device.budget < 2 * history.peakReserved ? history.device.budget : 0);
    std::vector<JsonObject> holders;
    for (const Holder& holder :
         std::span(history.peak.holders).first(std::min(history.peak.holders.size(), mostHolders))) {
        holders.push_back(toJson(holder.place, holder.bytes));
        holders.back().set("bytes_per_step", holder.bytesPerStep);
    }
    json.set("holders", std::move(holders));
    json.set("statistics", statisticsOf(run, history));
    json.set("epochs", epochsOf(run));

    const std::shared_ptr<const Run> shown = shownPartOf(run);
    if (shown && (shown->lines() || !shown->memory().samples().empty()))
        json.set("timeline", shown->lines() ? toJson(*shown->lines()) : toJson(timelineOfOwners(*shown)));
    const Run* const withMap = shown && shown->search()     ? shown.get()
                               : run.keptSearches().empty() ? nullptr
                                                            : run.keptSearches().back().get();
    if (withMap)
        json.set("search", toJson(*withMap->search()));
    return json;
}

} // namespace astarscope
