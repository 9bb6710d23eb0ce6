#include "core/runs/comparison_report.h"

#include "core/base/text.h"

#include <cmath>

namespace astarscope {
namespace {

/// "3.4 (3.1 to 3.8)", after taking away `origin` and multiplying.
std::string shown(const Estimate& estimate, int decimals, double factor = 1, double origin = 0)
{
    const auto number = [&](double value) {
        const double scale = std::pow(10, decimals);
        return withDecimals(std::round((value - origin) * factor * scale) / scale + 0.0,
                            decimals); // Never -0.
    };
    return concat(number(estimate.mean), " (", number(estimate.low), " to ", number(estimate.high), ")");
}

std::string inMilliseconds(double seconds)
{
    return withDecimals(1000 * seconds, seconds < 0.01 ? 2 : 1);
}

void addEstimate(JsonObject& json, const std::string& name, const std::optional<Estimate>& estimate)
{
    if (!estimate)
        return;
    json.set(name, estimate->mean);
    json.set(name + "_low", estimate->low);
    json.set(name + "_high", estimate->high);
}

void addScores(JsonObject& json, const Scores& scores)
{
    if (scores.knowsBestPaths())
        addEstimate(json, "opt", scores.opt);
    addEstimate(json, "exp", scores.exp);
    if (scores.knowsBestPaths())
        addEstimate(json, "hmean", scores.hmean);
    addEstimate(json, "cost_ratio", scores.costRatio);
    addEstimate(json, "chamfer", scores.chamfer);
    addEstimate(json, "length_ratio", scores.lengthRatio);
    addEstimate(json, "steps_ratio", scores.stepsRatio);
    addEstimate(json, "work_ratio", scores.workRatio);
    addEstimate(json, "time_ratio", scores.timeRatio);
    json.set("steps", scores.steps);
    json.set("median_steps", scores.medianSteps);
    json.set("coarse_nodes", scores.coarseNodes);
    json.set("length", scores.length);
    json.set("network_seconds", scores.networkSeconds);
    json.set("query_seconds", scores.querySeconds);
    json.set("loss", scores.loss);
}

JsonObject toJson(const PlannerResult& planner)
{
    JsonObject json;
    json.set("name", planner.name);
    json.set("kind", planner.kind);
    if (planner.model)
        json.set("encoder", planner.model->kind());
    json.set("g_ratio", planner.gRatio);
    addScores(json, planner.scores);
    JsonObject differences;
    addEstimate(differences, "hmean", planner.fromFirst.hmean);
    addEstimate(differences, "length_ratio", planner.fromFirst.lengthRatio);
    addEstimate(differences, "steps_ratio", planner.fromFirst.stepsRatio);
    addEstimate(differences, "cost_ratio", planner.fromFirst.costRatio);
    addEstimate(differences, "chamfer", planner.fromFirst.chamfer);
    json.set("minus_first", std::move(differences));
    return json;
}

bool isOnPictures(const Comparison& comparison)
{
    return comparison.plain().scores.chamfer.has_value();
}

/// There the paths matter, and not the steps.
TextTable tableOnPictures(const Comparison& comparison)
{
    const bool hasCosts = comparison.plain().scores.knowsBestPaths();
    TextTable table{{"Planner", "Chamfer", "Steps", "Network, ms", "Query, ms"}};
    if (hasCosts)
        table.back().insert(table.back().begin() + 1, {"Opt", "Dearer, %"});
    for (const PlannerResult& planner : comparison.planners) {
        const Scores& scores = planner.scores;
        table.push_back({planner.name, shown(scores.chamfer.value(), 2),
                         groupDigits(std::llround(scores.steps)), inMilliseconds(scores.networkSeconds),
                         inMilliseconds(scores.querySeconds)});
        if (hasCosts)
            table.back().insert(table.back().begin() + 1,
                                {shown(scores.opt, 1), shown(scores.costRatio.value(), 2, 100, 1)});
    }
    return table;
}

TextTable differencesOnPictures(const Comparison& comparison)
{
    TextTable table{{"Minus " + comparison.planners.front().name, "Chamfer"}};
    if (comparison.plain().scores.costRatio)
        table.back().emplace_back("Dearer, %");
    for (const PlannerResult& planner : std::span(comparison.planners).subspan(1)) {
        table.push_back({planner.name, shown(planner.fromFirst.chamfer.value(), 2)});
        if (planner.fromFirst.costRatio)
            table.back().push_back(shown(*planner.fromFirst.costRatio, 2, 100));
    }
    return table;
}

std::string pictureColumnsOf(const Answer& answer, const Task& task)
{
    const auto field = [](std::optional<double> value) {
        return value ? "," + withDecimals(*value, 6) : ",";
    };
    return answer.chamfer ? concat(field(answer.cost), field(task.leastCost), field(answer.chamfer)) : "";
}

} // namespace

TextTable tableOf(const Comparison& comparison)
{
    if (isOnPictures(comparison))
        return tableOnPictures(comparison);
    TextTable table{{"Planner", "Steps", "Coarse nodes", "Steps, % of A*", "Longer, %", "Opt", "Exp", "Hmean",
                     "Network, ms", "Query, ms"}};
    for (const PlannerResult& planner : comparison.planners) {
        const Scores& scores = planner.scores;
        table.push_back({planner.name, groupDigits(std::llround(scores.steps)),
                         groupDigits(std::llround(scores.coarseNodes)), shown(scores.stepsRatio, 1, 100),
                         shown(scores.lengthRatio, 2, 100, 1), shown(scores.opt, 1), shown(scores.exp, 1),
                         shown(scores.hmean, 1), inMilliseconds(scores.networkSeconds),
                         inMilliseconds(scores.querySeconds)});
    }
    return table;
}

TextTable differencesOf(const Comparison& comparison)
{
    if (isOnPictures(comparison))
        return differencesOnPictures(comparison);
    TextTable table{{"Minus " + comparison.planners.front().name, "Steps, % of A*", "Longer, %", "Hmean"}};
    for (const PlannerResult& planner : std::span(comparison.planners).subspan(1)) {
        const Differences& differences = planner.fromFirst;
        table.push_back({planner.name, shown(differences.stepsRatio, 1, 100),
                         shown(differences.lengthRatio, 2, 100), shown(differences.hmean, 1)});
    }
    return table;
}

JsonObject toJson(const Comparison& comparison)
{
    JsonObject json;
    if (const PlannerResult& first = comparison.planners.front(); first.kind == PlannerKind::Model)
        addScores(json, first.scores);
    json.set("maps", comparison.tasks.size());
    json.set("problems", comparison.problems());
    json.set("moves", comparison.moves);
    json.set("search_device", comparison.searchDevice);
    const auto addBaseline = [&](PlannerKind kind, const Scores& scores) {
        JsonObject baseline;
        addScores(baseline, scores);
        json.set(std::string(nameOf(kind)), std::move(baseline));
    };
    std::vector<JsonObject> planners;
    for (const PlannerResult& planner : comparison.planners) {
        planners.push_back(toJson(planner));
        if (planner.kind != PlannerKind::Model && planner.kind != PlannerKind::Weighted)
            addBaseline(planner.kind, planner.scores);
    }
    // The first of the ratios, even if that is 0.
    if (const PlannerResult* const next = &comparison.plain() + 1; next <= &comparison.planners.back())
        addBaseline(PlannerKind::Weighted, next->scores);
    json.set("planners", std::move(planners));
    return json;
}

std::string rowsOf(const Comparison& comparison)
{
    std::string csv =
        "problem,map,start_x,start_y,goal_x,goal_y,planner,steps,coarse_nodes,length,shortest_length,"
        "optimal,network_seconds,query_seconds";
    csv += isOnPictures(comparison) ? ",cost,least_cost,chamfer\n" : "\n";
    std::int64_t problem = 0;
    for (std::size_t map = 0; map < comparison.tasks.size(); ++map) {
        for (std::size_t index = 0; index < comparison.tasks[map].size(); ++index, ++problem) {
            const Task& task = comparison.tasks[map][index];
            for (const PlannerResult& planner : comparison.planners) {
                const Answer& answer = planner.answers[map][index];
                csv += concat(problem, ",", csvField(task.example->name), ",", task.ends.start, ",",
                              task.ends.goal, ",", csvField(planner.name), ",", answer.steps, ",",
                              answer.coarseNodes, ",", withDecimals(answer.length, 6), ",",
                              withDecimals(task.shortestLength, 6), ",",
                              !planner.scores.knowsBestPaths() ? ""
                              : isShortest(answer, task)       ? "1"
                                                               : "0",
                              ",", answer.networkSeconds, ",", answer.querySeconds,
                              pictureColumnsOf(answer, task), "\n");
            }
        }
    }
    return csv;
}

} // namespace astarscope
