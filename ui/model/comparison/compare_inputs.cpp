#include "ui/model/comparison/compare_inputs.h"

#include "core/formats/dataset_file.h"
#include "core/formats/datasets/scenario_data.h"
#include "core/formats/maps/reading_settings.h"
#include "core/maps/shortest_path.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/bundled.h"
#include "ui/model/inputs/training_data.h"

#include <algorithm>
#include <cmath>

namespace astarscope::ui {
namespace {

std::shared_ptr<const Model> modelOf(const ModelChoice& choice)
{
    if (choice.model)
        return {choice.model, &choice.model->model};
    return std::make_shared<const Model>(readAnyModel(fromPath(choice.path)));
}

Dataset readData(const CompareChoices& choices, Models models, const TaskLink& link)
{
    if (choices.data.empty()) {
        Dataset data = comparisonExample();
        data.moves = movesFor(choices.moves, models, false);
        return data;
    }
    if (isScenario(choices.data))
        return readScenarioData(choices.data, choices.moves, models);
    Dataset data = readDataset(choices.data, choices.moves, readingSettings().with(choices.reading), models,
                               link.stop());
    link.throwIfStopped();
    return data;
}

/// The moves, the chosen ones first, with which the task is as long on this map as its row says.
std::optional<Moves> movesThatFit(const OccupancyMap& map, const Task& task, Moves chosen,
                                  const TaskLink& link)
{
    if (!map.isPassableAt(task.ends.start) || !map.isPassableAt(task.ends.goal))
        return std::nullopt;
    if (map.picture) // Its lengths are those of a demonstration.
        return chosen;
    for (const Moves moves : {chosen, Moves::Moore, Moves::Octile, Moves::Four}) {
        const std::vector<Point> path = shortestPath(map, task.ends, moves, link.stop());
        const double length = moves == Moves::Moore ? static_cast<double>(path.size()) - 1 : pathLength(path);
        if (!path.empty() && std::abs(length - task.shortestLength) < 1e-3)
            return moves;
    }
    return std::nullopt;
}

} // namespace

ComparisonJob readComparisonJob(const CompareChoices& choices, const TaskLink& link, QStringList& warnings)
{
    ComparisonJob job;
    for (const ModelChoice& choice : choices.models)
        job.models.push_back({choice.name, modelOf(choice)});
    Dataset data = readData(choices, job.modelPointers(), link);
    warnings << warningsOf(data);
    warnings << textsOf(job.takeData(std::move(data), choices.hasSplits() ? choices.split : Split::Test,
                                     choices.limit > 0 ? std::optional(choices.limit) : std::nullopt));
    return job;
}

ProblemToShow findProblemOfRows(const Comparison& rows, const Task& task, const std::vector<int>& planners,
                                CompareChoices choices, const TaskLink& link)
{
    ProblemToShow found;
    for (const int index : planners) {
        const PlannerResult& planner = rows.planners.at(index);
        const auto choice = std::ranges::find_if(choices.models, [&](const ModelChoice& each) {
            return each.name == planner.name || nameForModel(each.path) == planner.name;
        });
        if (planner.kind < PlannerKind::Plain && choice == choices.models.end())
            continue;
        found.planners.push_back(index);
        found.models.push_back(planner.kind < PlannerKind::Plain ? modelOf(*choice) : nullptr);
    }

    const Model* const last = found.models.back().get();
    Dataset data = readData(choices, {&last, last ? 1U : 0U}, link);
    const Moves likeliest = data.moves;
    const auto examples =
        std::make_shared<const std::vector<Example>>(examplesOf(std::move(data), Split::All));
    const OccupancyMap* tried = nullptr;
    for (const Example& example : *examples) {
        if (example.name != task.example->name || std::exchange(tried, &example.grid()) == &example.grid())
            continue;
        if (const auto moves = movesThatFit(example.grid(), task, likeliest, link)) {
            found.problem = {example.name, {examples, &example.grid()}, task.ends};
            found.moves = *moves;
            return found;
        }
    }
    throw InputError(concat(tried ? "the data in the form has another map under the name "
                                  : "the data in the form has no map named ",
                            task.example->name, "; choose the data that these rows came from"));
}

} // namespace astarscope::ui
