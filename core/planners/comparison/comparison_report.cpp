#include "core/planners/comparison/comparison_report.h"

#include "core/base/text.h"
#include "core/storage/input_file.h"
#include "core/storage/output_file.h"

#include <cmath>

namespace astarscope {
namespace {

/// The columns that all rows have.
constexpr std::string_view rowsHeader = "problem,map,start_x,start_y,goal_x,goal_y,planner,steps,coarse_"
                                        "nodes,length,shortest_length,optimal,network_seconds,query_seconds";

bool isOnPictures(const Comparison& comparison)
{
    const Scores& plain = comparison.plain().scores;
    return plain.has(scores::chamfer) || plain.has(scores::costRatio);
}

/// "3.4 (3.1 to 3.8)". A difference has no origin to be taken away.
std::string cellOf(const Score& score, const Estimate& estimate, bool isDifference)
{
    const Score::Column& column = score.column;
    const auto number = [&](double value) {
        const double scale = std::pow(10, column.decimals);
        const double shown =
            std::round((value - (isDifference ? 0 : column.origin)) * column.factor * scale) / scale +
            0.0; // Never -0.
        return column.decimals == 0 ? groupDigits(std::llround(shown)) : withDecimals(shown, column.decimals);
    };
    return score.hasInterval
               ? concat(number(estimate.mean), " (", number(estimate.low), " to ", number(estimate.high), ")")
               : number(estimate.mean);
}

TextTable tabulate(const Comparison& comparison, bool hasDifferences)
{
    const std::span planners = std::span(comparison.planners).subspan(hasDifferences ? 1 : 0);
    TextTable table{{hasDifferences ? "Minus " + comparison.planners.front().name : "Planner"}};
    for (const PlannerResult& planner : planners)
        table.push_back({planner.name});

    const Score::Shown here = isOnPictures(comparison) ? Score::Shown::OnPictures : Score::Shown::OnMaps;
    for (const Score* score : scores::all) {
        const Score::Column& column = score->column;
        if ((column.shown != here && column.shown != Score::Shown::Always) ||
            !comparison.plain().scores.has(*score) || (hasDifferences && !column.isCompared))
            continue;
        auto row = table.begin();
        row->emplace_back(column.heading);
        for (const PlannerResult& planner : planners)
            (++row)->push_back(cellOf(*score, (hasDifferences ? planner.fromFirst : planner.scores)[*score],
                                      hasDifferences));
    }
    return table;
}

JsonObject toJson(const Scores& figures)
{
    JsonObject json;
    for (const Score* score : scores::all) {
        if (!figures.has(*score))
            continue;
        const std::string key(score->key);
        json.set(key, figures[*score].mean);
        if (score->hasInterval) {
            json.set(key + "_low", figures[*score].low);
            json.set(key + "_high", figures[*score].high);
        }
    }
    return json;
}

JsonObject scoresAsJson(const PlannerResult& planner)
{
    JsonObject json = toJson(planner.scores);
    json.set("median_steps", medianStepsOf(planner.answers));
    return json;
}

JsonObject toJson(const PlannerResult& planner)
{
    JsonObject json = scoresAsJson(planner);
    json.set("name", planner.name);
    json.set("kind", planner.kind);
    if (!planner.encoder.empty())
        json.set("encoder", planner.encoder);
    json.set("g_ratio", planner.gRatio);
    json.set("minus_first", toJson(planner.fromFirst));
    return json;
}

std::string fieldOf(std::optional<double> value)
{
    return value && !std::isnan(*value) ? "," + withDecimals(*value, 6) : ",";
}

} // namespace

TextTable tableOf(const Comparison& comparison)
{
    return tabulate(comparison, false);
}

TextTable differencesOf(const Comparison& comparison)
{
    return tabulate(comparison, true);
}

JsonObject toJson(const Comparison& comparison, double weightedRatio)
{
    const PlannerResult& first = comparison.planners.front();
    JsonObject json = first.kind == PlannerKind::Model ? scoresAsJson(first) : JsonObject();
    json.set("maps", comparison.tasks.size());
    json.set("problems", comparison.problems());
    json.set("moves", comparison.moves);
    json.set("search_device", comparison.searchDevice);
    std::vector<JsonObject> planners;
    for (const PlannerResult& planner : comparison.planners) {
        planners.push_back(toJson(planner));
        if (planner.kind == PlannerKind::Untrained || planner.kind == PlannerKind::Plain ||
            planner.kind == PlannerKind::BestFirst)
            json.set(std::string(nameOf(planner.kind)), scoresAsJson(planner));
        if (planner.kind >= PlannerKind::Weighted && planner.gRatio == weightedRatio)
            json.set("weighted", scoresAsJson(planner));
    }
    json.set("planners", std::move(planners));
    return json;
}

std::string rowsOf(const Comparison& comparison)
{
    const bool hasCosts = isOnPictures(comparison);
    std::vector<const Score*> measured;
    std::string csv = concat(rowsHeader, hasCosts ? ",cost,least_cost" : "");
    for (const Score* score : scores::all) {
        if (score->ofPath && comparison.plain().scores.has(*score))
            csv += concat(",", measured.emplace_back(score)->key);
    }

    std::int64_t problem = 0;
    for (std::size_t map = 0; map < comparison.tasks.size(); ++map) {
        for (std::size_t index = 0; index < comparison.tasks[map].size(); ++index, ++problem) {
            for (const PlannerResult& planner : comparison.planners) {
                const Attempt attempt = comparison.attemptAt(planner, map, index);
                const auto& [task, answer, plain] = attempt;
                const double opt = valueOf(scores::opt, attempt);
                csv += concat("\n", problem, ",", csvField(task.example->name), ",", task.ends.start, ",",
                              task.ends.goal, ",", csvField(planner.name), ",", answer.steps, ",",
                              answer.coarseNodes, fieldOf(answer.length), fieldOf(task.shortestLength), ",",
                              std::isnan(opt) ? "" : toText(opt / 100), ",", answer.networkSeconds, ",",
                              answer.querySeconds,
                              hasCosts ? fieldOf(answer.cost) + fieldOf(task.leastCost) : "");
                for (const Score* score : measured)
                    csv += fieldOf(valueOf(*score, attempt));
            }
        }
    }
    return csv + '\n';
}

bool holdsRows(const std::filesystem::path& path)
{
    return readFileStart(path, rowsHeader.size()) == rowsHeader;
}

void checkRowsMayReplace(const std::filesystem::path& path)
{
    checkReplaceable(path, "the rows of an eval", [&] { return holdsRows(path); });
}

} // namespace astarscope
